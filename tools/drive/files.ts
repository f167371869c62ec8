import { z } from 'zod';
import { phrase } from '../../schemas/phrase.ts';
import { saying } from '../../schemas/saying.ts';
import { ToolFault } from '../faults.ts';
import type { GoogleApi } from '../google/api.ts';
import { apiPath } from '../http/api.ts';

export const folderType = 'application/vnd.google-apps.folder';
export const filesPath = '/drive/v3/files';
export const filePath = (id: string) => filesPath + apiPath`/${id}`;
export const allDrives = { supportsAllDrives: true };

const idInLink = /^https:\/\/(?:drive|docs)\.google\.com\/.*?(?:\/d\/|folders\/|[?&]id=)([\w-]+)/;

/** People have the link at hand, not the id. */
export const DriveId = z
  .string()
  .trim()
  .max(2000)
  .transform((given) => idInLink.exec(given)?.[1] ?? given)
  .refine(
    (id) => /^[\w-]+$/.test(id),
    saying(
      phrase(
        'must be the id or the link of a file or folder in Drive',
        'muss die ID oder der Link einer Datei oder eines Ordners in Drive sein',
      ),
    ),
  );

export const GoogleFile = z.object({
  id: z.string(),
  name: z.string(),
  mimeType: z.string(),
  size: z.coerce.number().optional(),
  parents: z.array(z.string()).default([]),
  /** Only in a shared drive. */
  driveId: z.string().optional(),
  trashed: z.boolean().default(false),
  createdTime: z.string().default(''),
  modifiedTime: z.string().default(''),
  webViewLink: z.string().default(''),
});
export type GoogleFile = z.infer<typeof GoogleFile>;
export const fileFields = Object.keys(GoogleFile.shape).join(',');

export const DriveFile = z.object({
  id: z.string().describe('For `drive.read`.'),
  name: z.string(),
  type: z.string().describe('The media type.'),
  size: z.number().nullable().describe('In bytes, if Drive says.'),
  folder: z.string().nullable().describe('The id of its folder.'),
  url: z.string(),
  createdAt: z.string(),
  modifiedAt: z.string(),
});
export type DriveFile = z.infer<typeof DriveFile>;
export const fileShape = `{ ${Object.keys(DriveFile.shape).join(', ')} }`;

export function showFile(file: GoogleFile): DriveFile {
  return {
    id: file.id,
    name: file.name,
    type: file.mimeType,
    size: file.size ?? null,
    folder: file.parents[0] ?? null,
    url: file.webViewLink,
    createdAt: file.createdTime,
    modifiedAt: file.modifiedTime,
  };
}

export function findFile(api: GoogleApi, id: string): Promise<GoogleFile | undefined> {
  return api.find(GoogleFile, { path: filePath(id), query: { ...allDrives, fields: fileFields } });
}

export async function requireFolder(api: GoogleApi, id: string): Promise<GoogleFile> {
  const folder = await findFile(api, id);
  if (folder?.mimeType === folderType && !folder.trashed) return folder;
  throw new ToolFault(
    'refused',
    phrase(
      `this account has no folder with the id "${id}". Give the link of a folder`,
      `Dieses Konto hat keinen Ordner mit der ID „${id}“. Geben Sie den Link eines Ordners an`,
    ),
  );
}

/** A tagged template for Drive's query language, in which each value stays one text. */
export function clause(parts: TemplateStringsArray, ...values: string[]): string {
  return String.raw(parts, ...values.map((value) => `'${value.replace(/['\\]/g, '\\$&')}'`));
}

const FileList = z.object({
  files: z.array(GoogleFile).default([]),
  nextPageToken: z.string().optional(),
  incompleteSearch: z.boolean().default(false),
});

export function listFiles(
  api: GoogleApi,
  clauses: string[],
  page: { pageToken?: string; orderBy?: string; driveId?: string },
) {
  const query = {
    ...allDrives,
    ...page,
    q: ['trashed = false', ...clauses].join(' and '),
    corpora: page.driveId ? 'drive' : 'allDrives',
    includeItemsFromAllDrives: true,
    pageSize: 1000,
    fields: `nextPageToken,incompleteSearch,files(${fileFields})`,
  };
  return api.fetch(FileList, { path: filesPath, query });
}
