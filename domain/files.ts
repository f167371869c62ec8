import type { Readable } from 'node:stream';
import type { FileRef } from '../schemas/definitions/fields.ts';
import { describeBytes, limits } from '../schemas/limits.ts';
import type { Page, PageQuery } from '../schemas/paging.ts';
import { phrase, type Phrase } from '../schemas/phrase.ts';
import type { Member } from '../schemas/workspaces/members.ts';
import type { Uploader } from '../store/file-quota.ts';
import { fileStream, findFile, listFiles, removeFile, saveFile } from '../store/files.ts';
import { isFileInUse, isFileShownIn } from '../store/runs/runs.ts';
import { declaredEncoding, mediaTypeOf } from '../tools/files/reading/media-type.ts';
import { invalid, notFound, Refusal } from './errors.ts';
import { ownerOf } from './workspaces/access.ts';
import { runScopeOf } from './workspaces/run-access.ts';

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
export function flawOf(upload: Upload): Phrase | undefined {
  const name = nameOf(upload);
  if (!name || name.length > longestName)
    return phrase(
      `needs a file name of 1 to ${longestName} characters`,
      `Die Datei braucht einen Namen mit 1 bis ${longestName} Zeichen`,
    );
  if (upload.bytes.length > limits.fileBytes)
    return phrase(
      `"${name}" is larger than the limit of ${describeBytes(limits.fileBytes)}`,
      `„${name}“ ist größer als die Grenze von ${describeBytes(limits.fileBytes)}`,
    );
  return upload.bytes.length === 0 ? phrase(`"${name}" is empty`, `„${name}“ ist leer`) : undefined;
}

export function uploadFile(member: Member, upload: Upload): Promise<FileRef> {
  const flaw = flawOf(upload);
  if (flaw) throw invalid([{ path: 'file', message: flaw }]);
  return saveUpload(member, upload, 'member');
}

/** Takes an empty file too, and mends its name, for a sender that cannot be asked to. The caller checks the size. */
export function saveUpload(member: Member, upload: Upload, by: Uploader): Promise<FileRef> {
  // The end is kept, since the ending decides the type.
  const name = Array.from(nameOf(upload)).slice(-longestName).join('') || 'file';
  const type = mediaTypeOf({ name, declaredType: upload.declaredType });
  const content = { name, type, ...declaredEncoding(upload.declaredType), bytes: upload.bytes };
  return saveFile(ownerOf(member), content, { by });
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

/** @param isInInbox Asked last, if the file is neither the member's nor one of a run that they see. */
export async function findShownFile(
  member: Member,
  id: string,
  isInInbox: (member: Member, file: string) => Promise<boolean>,
): Promise<FileRef> {
  const found = await findFile(member.workspace, id);
  const isShown =
    found &&
    (found.owner === member.id ||
      (await isFileShownIn(await runScopeOf(member), id)) ||
      (await isInInbox(member, id)));
  if (!found || !isShown) throw notFound(phrase(`file "${id}"`, `Die Datei „${id}“`));
  return found.file;
}

export async function downloadFile(
  ...args: Parameters<typeof findShownFile>
): Promise<{ file: FileRef; content: Readable }> {
  const file = await findShownFile(...args);
  return { file, content: fileStream(file.id) };
}

export async function deleteFile(member: Member, id: string): Promise<void> {
  if (!(await findOwnFile(member, id))) throw notFound(phrase(`file "${id}"`, `Die Datei „${id}“`));
  if (await isFileInUse(id))
    throw new Refusal(
      'conflict',
      phrase(
        'A run uses this file. Deleting the run deletes it.',
        'Ein Lauf verwendet diese Datei. Sie wird zusammen mit dem Lauf gelöscht.',
      ),
    );
  await removeFile(id);
}

export async function findOwnFile(member: Member, id: string): Promise<FileRef | undefined> {
  const found = await findFile(member.workspace, id);
  return found?.owner === member.id ? found.file : undefined;
}
