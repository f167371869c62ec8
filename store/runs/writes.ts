import mongoose from 'mongoose';
import type { AttemptEnd, DoneEnd, WriteRecord } from '../../engine/records.ts';
import { insertInBatch, updateInBatch } from '../batched-writes.ts';
import { bare, Mixed, ownedPaths, required, schemaOptions, unlessDuplicate } from '../database.ts';
import { throughOutage } from '../outages.ts';
import { loadValue } from './values.ts';

export const Writes = mongoose.model(
  'Write',
  new mongoose.Schema<WriteRecord>(
    {
      ...ownedPaths,
      run: required,
      tool: required,
      titles: Mixed,
      input: Mixed,
      idempotencyKey: required,
      attempt: Number,
      runAttempt: Number,
      repeats: Number,
      afterRestore: Boolean,
      sentAt: Date,
      quietAt: Date,
      sender: Mixed,
      memory: Mixed,
      end: Mixed,
      refusals: Mixed,
    },
    schemaOptions,
  )
    .index({ run: 1 })
    .index(
      { owner: 1, 'sender.workflows': 1, quietAt: 1 },
      { partialFilterExpression: { 'sender.workflows': { $exists: true } } },
    ),
  'writes',
);

const notDone = { 'end.state': { $ne: 'done' } } as const;

export function findWrite(key: string): Promise<WriteRecord | null> {
  return bare(Writes).findOne({ _id: key });
}

export function findWritesOf(...runs: string[]): Promise<WriteRecord[]> {
  return Writes.find({ run: { $in: runs } }).lean();
}

export function readWritesOf(runs: string[]): AsyncIterable<WriteRecord> {
  return Writes.find({ run: { $in: runs } })
    .lean()
    .cursor();
}

export function findWritesUnder(prefix: string): Promise<WriteRecord[]> {
  // "0" is the character after "/".
  return Writes.find({ _id: { $gt: `${prefix}/`, $lt: `${prefix}0` } }).lean();
}

/** The writes through a connection that may have been under way at this time or later. */
export function findWritesFor(owners: string[], workflow: string, since: Date): Promise<WriteRecord[]> {
  return Writes.find({
    owner: { $in: owners },
    'sender.workflows': workflow,
    quietAt: { $gte: since },
  }).lean();
}

export function findUnfinishedWrites(runs: string[]): Promise<WriteRecord[]> {
  return Writes.find({ run: { $in: runs }, ...notDone }).lean();
}

/** Each attempt number is won once, and none is won after a success. */
export async function insertClaim(claim: WriteRecord): Promise<boolean> {
  if (claim.attempt === 1) return unlessDuplicate(insertInBatch(Writes, claim));
  const { _id, ...next } = claim;
  const { matchedCount } = await Writes.updateOne({ _id, attempt: claim.attempt - 1, ...notDone }, next);
  return matchedCount === 1;
}

export async function recordEnd({ _id, attempt }: WriteRecord, end: AttemptEnd): Promise<void> {
  const filter = end.state === 'done' ? { _id, ...notDone } : { _id, attempt, end: null };
  await throughOutage(() => updateInBatch(Writes, filter, { $set: { end } }));
}

/** What a tool needs to know of a write in order to look for it. */
export async function traceOf({ idempotencyKey, sentAt, memory }: WriteRecord) {
  return { idempotencyKey, sentAt, memory: memory ? await loadValue(memory) : {} };
}

/** Exchanges the answer of a write that is done, since a person has added to it. */
export async function replaceEnd(key: string, end: DoneEnd): Promise<void> {
  await Writes.updateOne({ _id: key, 'end.state': 'done' }, { end });
}

export async function removeWritesOf(...runs: string[]): Promise<void> {
  await Writes.deleteMany({ run: { $in: runs } });
}
