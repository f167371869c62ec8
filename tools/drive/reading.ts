import { z } from 'zod';
import { withHint } from '../../schemas/hints.ts';
import { describeBytes, limits } from '../../schemas/limits.ts';
import { phrase } from '../../schemas/phrase.ts';
import { ToolFault } from '../faults.ts';
import { readFetchedFile } from '../files/fetched-file.ts';
import { mediaTypeOf } from '../files/reading/media-type.ts';
import { GoogleApi } from '../google/api.ts';
import { collectPages, listLimit } from '../paging.ts';
import { readTool, type FileContent } from '../service.ts';
import {
  allDrives,
  clause,
  DriveId,
  filePath,
  fileShape,
  findFile,
  folderType,
  listFiles,
  showFile,
  type GoogleFile,
} from './files.ts';

const Words = z.string().trim().min(1).max(1000).normalize();

export const search = readTool({
  description: phrase(
    'Finds files and folders that fit all that is given, also in shared drives. The trash is left out.',
    'Findet Dateien und Ordner, auf die alle Angaben passen, auch in geteilten Ablagen. Der Papierkorb bleibt außen vor.',
  ),
  input: z.strictObject({
    name: Words.optional().apply(
      withHint,
      phrase('The name, or the beginning of a word in it.', 'Der Name oder der Anfang eines Worts darin.'),
    ),
    text: Words.optional().apply(withHint, phrase('Words in the content.', 'Wörter im Inhalt.')),
    folder: DriveId.optional().apply(
      withHint,
      phrase(
        'The id or link of the folder that it lies in directly.',
        'ID oder Link des Ordners, in dem es unmittelbar liegt.',
      ),
    ),
    only: z.enum(['files', 'folders']).optional(),
    limit: listLimit(50),
  }),
  result: `{ items: [${fileShape}], complete }`,
  async read({ name, text, folder, only, limit }, context) {
    const api = new GoogleApi(context);
    const clauses = [
      name && clause`name contains ${name}`,
      text && clause`fullText contains ${text}`,
      folder && clause`${folder} in parents`,
      only && (only === 'folders' ? clause`mimeType = ${folderType}` : clause`mimeType != ${folderType}`),
    ].filter((part) => part !== undefined);
    // Drive refuses to sort a search for words, whose results come by relevance.
    const orderBy = text ? undefined : 'modifiedTime desc';
    const skippedDrives: boolean[] = [];
    const { items, complete } = await collectPages(limit, async (pageToken) => {
      const page = await listFiles(api, clauses, { pageToken, orderBy });
      skippedDrives.push(page.incompleteSearch);
      return { items: page.files.map(showFile), next: page.nextPageToken };
    });
    return { items, complete: complete && !skippedDrives.includes(true) };
  },
});

export const read = readTool({
  description: phrase(
    'Gives the text of a file, and makes it a file of the run. Docs come as DOCX, Sheets as XLSX, Slides as PDF.',
    'Liefert den Text einer Datei und macht sie zu einer Datei des Laufs. Dokumente kommen als DOCX, Tabellen als XLSX, Präsentationen als PDF.',
  ),
  input: z.strictObject({
    id: DriveId.apply(withHint, phrase('The id or link of a file.', 'ID oder Link einer Datei.')),
  }),
  result: `${fileShape} and \`file\`, with \`text\` or else the reason \`unreadable\``,
  timeoutSeconds: 180,
  async read({ id }, context) {
    const api = new GoogleApi(context);
    const found = await findFile(api, id);
    if (!found)
      throw new ToolFault(
        'refused',
        phrase('this account has no file with that id', 'Dieses Konto hat keine Datei mit dieser ID'),
      );
    return { ...showFile(found), ...(await readFetchedFile(await download(api, found), context.saveFile)) };
  },
});

const nativePrefix = 'application/vnd.google-apps.';
const exportFormats = new Map([
  ['document', 'docx'],
  ['spreadsheet', 'xlsx'],
  ['presentation', 'pdf'],
  ['drawing', 'pdf'],
]);

async function download(api: GoogleApi, { id, name, mimeType, size = 0 }: GoogleFile): Promise<FileContent> {
  const maxBytes = limits.fileBytes;
  if (!mimeType.startsWith(nativePrefix)) {
    if (size > maxBytes)
      throw new ToolFault(
        'refused',
        phrase(
          `"${name}" is larger than the limit of ${describeBytes(maxBytes)}`,
          `„${name}“ ist größer als die erlaubten ${describeBytes(maxBytes)}`,
        ),
      );
    const { bytes } = await api.request({
      path: filePath(id),
      query: { ...allDrives, alt: 'media' },
      maxBytes,
    });
    return { name, type: mimeType, bytes };
  }
  const kind = mimeType.slice(nativePrefix.length);
  const format = exportFormats.get(kind);
  if (!format)
    throw new ToolFault(
      'refused',
      phrase(
        `"${name}" is a ${kind}, which has no content to download`,
        `„${name}“ ist vom Typ „${kind}“ und hat keinen Inhalt zum Herunterladen`,
      ),
    );
  const exported = { name: `${name}.${format}`, type: mediaTypeOf({ name: `export.${format}` }) };
  const { bytes } = await api.request({
    path: `${filePath(id)}/export`,
    query: { mimeType: exported.type },
    maxBytes,
  });
  return { ...exported, bytes };
}
