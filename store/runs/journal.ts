import mongoose from 'mongoose';
import type { EntryType, JournalRecord, Stored } from '../../engine/records.ts';
import { insertInBatch } from '../batched-writes.ts';
import { bare, Mixed, ownedPaths, required, schemaOptions, unlessDuplicate } from '../database.ts';
import { loadValue } from './values.ts';

const Journal = mongoose.model(
  'Journal',
  new mongoose.Schema<JournalRecord>(
    { ...ownedPaths, run: required, type: required, content: Mixed, usedEvent: Mixed, createdAt: Date },
    schemaOptions,
  )
    .index({ run: 1, createdAt: 1 })
    .index(
      { 'usedEvent.run': 1, 'usedEvent.topic': 1, 'usedEvent.id': 1 },
      { unique: true, partialFilterExpression: { 'usedEvent.run': { $exists: true } } },
    ),
  'journal',
);

export function findEntry(key: string): Promise<JournalRecord | null> {
  return bare(Journal).findOne({ _id: key });
}

export async function findContent<T>(key: string): Promise<T | undefined> {
  const entry = await findEntry(key);
  return entry ? loadValue(entry.content as Stored<T>) : undefined;
}

export function findEntriesUnder(prefix: string, type: EntryType): Promise<JournalRecord[]> {
  // "0" is the character after "/".
  return Journal.find({ _id: { $gt: `${prefix}/`, $lt: `${prefix}0` }, type }).lean();
}

export function insertEntry(entry: JournalRecord): Promise<boolean> {
  return unlessDuplicate(insertInBatch(Journal, entry));
}

export async function idsOfUsedEvents(run: string, topic: string): Promise<string[]> {
  const ids = await bare(Journal).distinct('usedEvent.id', {
    'usedEvent.run': run,
    'usedEvent.topic': topic,
  });
  return ids.map(String);
}

export function countEntries(run: string, type: EntryType): Promise<number> {
  return Journal.countDocuments({ run, type });
}

export function findJournalOf(...runs: string[]): Promise<JournalRecord[]> {
  return Journal.find({ run: { $in: runs } }).lean();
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
