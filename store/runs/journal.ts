import mongoose from 'mongoose';
import { bare, Mixed, ownedBy, ownedPaths, required, schemaOptions, unlessDuplicate } from '../database.ts';
import { loadValue, storeValue, type RunOwned, type Stored } from './values.ts';

type EntryType = 'prompt' | 'turn' | 'result' | 'read' | 'items' | 'memory' | 'failure' | 'signal';

export interface JournalRecord extends RunOwned {
  /** `run/step/visit`, then the turn and the call. */
  _id: string;
  type: EntryType;
  content: Stored<unknown>;
  createdAt: Date;
}

export const Journal = mongoose.model(
  'Journal',
  new mongoose.Schema<JournalRecord>(
    { ...ownedPaths, run: required, type: required, content: Mixed, createdAt: Date },
    schemaOptions,
  ).index({ run: 1, createdAt: 1 }),
  'journal',
);

export async function recall<T>(key: string): Promise<T | undefined> {
  const entry = await Journal.findById(key).lean();
  return entry ? loadValue(entry.content as Stored<T>) : undefined;
}

/** The entries of one type under `prefix/`, by key. */
export async function recallUnder<T>(prefix: string, type: EntryType): Promise<Map<string, T>> {
  // "0" is the character after "/".
  const entries = await Journal.find({ _id: { $gt: `${prefix}/`, $lt: `${prefix}0` }, type }).lean();
  return new Map(
    await Promise.all(
      entries.map(async ({ _id, content }) => [_id, await loadValue(content as Stored<T>)] as const),
    ),
  );
}

export async function newEntry(
  holder: RunOwned,
  type: EntryType,
  key: string,
  result: unknown,
): Promise<JournalRecord> {
  const content = await storeValue(result, holder);
  return { _id: key, ...ownedBy(holder), run: holder.run, type, content, createdAt: new Date() };
}

/** Does the work unless its result is recorded. Of two that race, both get the one result that was stored. */
export async function once<T>(
  holder: RunOwned,
  type: EntryType,
  key: string,
  work: () => Promise<T>,
): Promise<T> {
  const recorded = await recall<T>(key);
  if (recorded !== undefined) return recorded;
  const result = await work();
  const isFirst = await unlessDuplicate(bare(Journal).insertOne(await newEntry(holder, type, key, result)));
  return isFirst ? result : once(holder, type, key, work);
}

export function countEntries(run: string, type: EntryType): Promise<number> {
  return Journal.countDocuments({ run, type });
}

export function findJournalOf(run: string): Promise<JournalRecord[]> {
  return Journal.find({ run }).lean();
}

/** Oldest first. */
export function findEntriesOf(runs: string[], type: EntryType): Promise<JournalRecord[]> {
  return Journal.find({ run: { $in: runs }, type })
    .sort({ createdAt: 1 })
    .lean();
}

export async function removeJournalOf(...runs: string[]): Promise<void> {
  await Journal.deleteMany({ run: { $in: runs } });
}
