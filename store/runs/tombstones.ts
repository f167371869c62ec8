import mongoose from 'mongoose';
import { ownedPaths, schemaOptions, type Owned } from '../database.ts';

/** A deleted run of which an activity may still be at work, and store what it got. */
const Tombstones = mongoose.model(
  'Tombstone',
  new mongoose.Schema<Owned & { _id: string; until: Date }>(
    { ...ownedPaths, until: Date },
    schemaOptions,
  ).index({ until: 1 }, { expireAfterSeconds: 0 }),
  // The collection keeps the name under which it is stored.
  'graves',
);

export async function insertTombstone(run: string, owned: Owned, until: Date): Promise<void> {
  await Tombstones.updateOne({ _id: run }, { ...owned, until }, { upsert: true });
}

export function idsOfTombstones(): Promise<string[]> {
  return Tombstones.distinct('_id');
}
