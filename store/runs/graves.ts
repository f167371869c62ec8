import mongoose from 'mongoose';
import { ownedPaths, schemaOptions, type Owned } from '../database.ts';

/** A deleted run of which an activity may still be at work, and store what it got. */
const Graves = mongoose.model(
  'Grave',
  new mongoose.Schema<Owned & { _id: string; until: Date }>(
    { ...ownedPaths, until: Date },
    schemaOptions,
  ).index({ until: 1 }, { expireAfterSeconds: 0 }),
  'graves',
);

export async function insertGrave(run: string, owned: Owned, until: Date): Promise<void> {
  await Graves.updateOne({ _id: run }, { ...owned, until }, { upsert: true });
}

export function idsOfGraves(): Promise<string[]> {
  return Graves.distinct('_id');
}
