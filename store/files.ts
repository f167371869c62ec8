import type { Readable } from 'node:stream';
import mongoose from 'mongoose';
import type { FileRef } from '../schemas/definitions/fields.ts';
import { bucket, getBytes, putBytes, removeBytes, streamBytes } from './buckets.ts';
import { ownedBy, type Owned } from './database.ts';
import { withinQuota, type Uploader } from './file-quota.ts';

const { ObjectId } = mongoose.mongo;

export interface FileContent {
  name: string;
  type: string;
  bytes: Buffer;
}

export const newFileId = (): string => new ObjectId().toHexString();

/** A file that an open run fetches counts towards the quota, but is not refused for it, so that the run can finish. */
export async function saveFile(
  holder: Owned,
  { name, type, bytes }: FileContent,
  { by, id = newFileId() }: { by: Uploader | 'run'; id?: string },
): Promise<FileRef> {
  const entry = { name, bytes, id, metadata: { ...ownedBy(holder), type } };
  if (by === 'run') {
    await putBytes('files', { ...entry, purpose: 'open run' });
  } else {
    const upload = { workspace: holder.workspace, bytes: bytes.length, by };
    await withinQuota(upload, () => putBytes('files', { ...entry, purpose: 'new work' }));
  }
  return { id, name, type, size: bytes.length };
}

export async function findFile(
  workspace: string,
  id: string,
): Promise<{ file: FileRef; owner: string } | null> {
  if (!/^[0-9a-f]{24}$/.test(id)) return null;
  const found = await bucket('files')
    .find({ _id: new ObjectId(id), 'metadata.workspace': workspace })
    .next();
  if (!found) return null;
  const { owner, type } = found.metadata as Owned & { type: string };
  return { owner, file: { id, name: found.filename, type, size: found.length } };
}

export function fileBytes(id: string): Promise<Buffer> {
  return getBytes('files', id);
}

export function fileStream(id: string): Readable {
  return streamBytes('files', id);
}

export function removeFile(id: string): Promise<void> {
  return removeBytes('files', { _id: new ObjectId(id) });
}
