import type { Readable } from 'node:stream';
import type { Field, FileRef } from '../schemas/definitions/fields.ts';
import { isJsonObject, type Json } from '../schemas/json.ts';
import { describeBytes, limits } from '../schemas/limits.ts';
import type { Page, PageQuery } from '../schemas/paging.ts';
import type { Member } from '../schemas/workspaces/members.ts';
import type { Uploader } from '../store/file-quota.ts';
import { fileStream, findFile, listFiles, removeFile, saveFile } from '../store/files.ts';
import { isFileInUse, isFileShownTo } from '../store/runs/runs.ts';
import { mediaTypeOf } from '../tools/files/reading/media-type.ts';
import { invalid, notFound, Refusal } from './errors.ts';
import { ownerOf } from './workspaces/access.ts';

export interface Upload {
  name: string;
  declaredType: string;
  bytes: Buffer;
}

const longestName = 255;

// macOS writes umlauts decomposed.
const nameOf = ({ name }: Upload) =>
  name
    // As browsers send a quotation mark.
    .replaceAll('%22', '"')
    .normalize('NFC')
    .replace(/\p{Cc}/gu, ' ')
    .trim();

/** Why an upload cannot be kept. */
export function flawOf(upload: Upload): string | undefined {
  const name = nameOf(upload);
  if (!name || name.length > longestName) return `needs a file name of 1 to ${longestName} characters`;
  if (upload.bytes.length > limits.fileBytes)
    return `"${name}" is larger than the limit of ${describeBytes(limits.fileBytes)}`;
  return upload.bytes.length === 0 ? `"${name}" is empty` : undefined;
}

export function uploadFile(member: Member, upload: Upload, by: Uploader = 'member'): Promise<FileRef> {
  const flaw = flawOf(upload);
  if (flaw) throw invalid([{ path: 'file', message: flaw }]);
  const name = nameOf(upload);
  const type = mediaTypeOf({ name, declaredType: upload.declaredType });
  return saveFile(ownerOf(member), { name, type, bytes: upload.bytes }, { by });
}

/** An upload that no run took counts towards the quota until it is deleted, so its owner must be able to find it. */
export async function getFiles(
  member: Member,
  query: PageQuery,
): Promise<Page<FileRef & { inUse: boolean }>> {
  const { items, next } = await listFiles(ownerOf(member), query);
  const marked = items.map(async (file) => ({ ...file, inUse: await isFileInUse(file.id) }));
  return { items: await Promise.all(marked), next };
}

export async function downloadFile(
  member: Member,
  id: string,
): Promise<{ file: FileRef; content: Readable }> {
  const found = await findFile(member.workspace, id);
  if (!found || (found.owner !== member.id && !(await isFileShownTo(member.id, id))))
    throw notFound(`file "${id}"`);
  return { file: found.file, content: fileStream(id) };
}

export async function deleteFile(member: Member, id: string): Promise<void> {
  if (!(await findOwnFile(member, id))) throw notFound(`file "${id}"`);
  if (await isFileInUse(id))
    throw new Refusal('conflict', 'A run uses this file. Deleting the run deletes it.');
  await removeFile(id);
}

export async function findOwnFile(member: Member, id: string): Promise<FileRef | undefined> {
  const found = await findFile(member.workspace, id);
  return found?.owner === member.id ? found.file : undefined;
}

export function holdsFiles({ type }: Field): boolean {
  return type === 'file' || type === 'files';
}

/** The problem, if a field cannot hold this many files. */
export function excessOf({ type }: Field, count: number): string | undefined {
  if (type === 'file') return count > 1 ? 'takes one file' : undefined;
  return count > limits.filesPerField ? `takes at most ${limits.filesPerField} files` : undefined;
}

/** Reads the value of a `file` or `files` field, in which each file is given by its id or whole. */
export async function readFiles(
  field: Field,
  raw: Json,
  find: (id: string) => Promise<FileRef | undefined>,
): Promise<{ value: Json; files: FileRef[] } | { problem: string }> {
  const given = Array.isArray(raw) ? raw : [raw];
  const excess = excessOf(field, given.length);
  if (excess) return { problem: excess };
  const files: FileRef[] = [];
  for (const item of given) {
    const id = isJsonObject(item) ? item.id : item;
    const file = typeof id === 'string' ? await find(id.trim()) : undefined;
    if (!file) return { problem: 'needs the id of a file that you uploaded with POST /files' };
    files.push(file);
  }
  return { value: field.type === 'file' ? (files[0] ?? null) : files, files };
}
