import mongoose from 'mongoose';
import { ownedPaths, required, schemaOptions, type Owned } from '../database.ts';

interface KeyRecord extends Owned {
  _id: string;
  hash: string;
}

const Keys = mongoose.model(
  'Key',
  new mongoose.Schema<KeyRecord>({ ...ownedPaths, hash: required }, schemaOptions).index({ hash: 1 }),
  'keys',
);

export function findKey(hash: string): Promise<KeyRecord | null> {
  return Keys.findOne({ hash }).lean();
}

export async function saveKey({ _id, ...key }: KeyRecord): Promise<void> {
  await Keys.updateOne({ _id }, key, { upsert: true });
}
