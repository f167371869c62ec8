import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import mongoose from 'mongoose';
import { costOfFile, costOfJson, costOfText } from '../capacity/cost.ts';
import type { Purpose } from '../capacity/disk-room.ts';
import { reserveMemory } from '../capacity/memory.ts';
import { database, type Owned } from './database.ts';
import { requireRoom } from './disk.ts';

type BucketName = 'files' | 'values';

const { GridFSBucket, ObjectId } = mongoose.mongo;

export function bucket(name: BucketName): mongoose.mongo.GridFSBucket {
  return new GridFSBucket(database(), { bucketName: name });
}

interface Entry {
  name: string;
  bytes: Buffer;
  metadata: Owned & Record<string, string>;
  purpose: Purpose;
  id?: string;
}

export async function putBytes(into: BucketName, { name, bytes, metadata, purpose, id }: Entry) {
  await requireRoom(metadata.workspace, bytes.length, purpose);
  // Whoever loads it must know beforehand how much memory that takes.
  const cost = into === 'files' ? costOfFile(bytes.length) : costOfJson(bytes);
  const upload = bucket(into).openUploadStream(name, {
    metadata: { ...metadata, cost },
    id: new ObjectId(id),
  });
  await pipeline(Readable.from([bytes]), upload);
  return upload.id.toHexString();
}

export function streamBytes(from: BucketName, id: string): Readable {
  return bucket(from).openDownloadStream(new ObjectId(id));
}

/** Waits until the current job has the memory for it. */
export async function getBytes(from: BucketName, id: string): Promise<Buffer> {
  const found = await bucket(from)
    .find({ _id: new ObjectId(id) })
    .next();
  await reserveMemory((found?.metadata?.cost as number | undefined) ?? costOfText(found?.length ?? 0));
  return Buffer.concat((await streamBytes(from, id).toArray()) as Buffer[]);
}

/** Chunks go first, so that an interrupted removal can be found and finished. */
export async function removeBytes(from: BucketName, filter: mongoose.mongo.Document): Promise<void> {
  const files = database().collection(`${from}.files`);
  for await (const { _id } of files.find(filter, { projection: { _id: 1 } })) {
    await database().collection(`${from}.chunks`).deleteMany({ files_id: _id });
    await files.deleteOne({ _id });
  }
}

export async function createBucketIndexes(): Promise<void> {
  await database().collection('values.files').createIndex({ 'metadata.run': 1 });
  await database().collection('files.files').createIndex({ 'metadata.workspace': 1, length: 1 });
  await database().collection('files.files').createIndex({ 'metadata.owner': 1, _id: 1 });
}
