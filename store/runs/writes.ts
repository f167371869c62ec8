import mongoose from 'mongoose';
import type { JsonObject } from '../../schemas/json.ts';
import type { ToolAnswer } from '../../schemas/runs/answers.ts';
import { bare, Mixed, ownedPaths, required, schemaOptions, unlessDuplicate } from '../database.ts';
import type { RunOwned, Stored } from './values.ts';

export type AttemptEnd =
  | { state: 'done'; answer: Stored<ToolAnswer>; settledBy?: string }
  | { state: 'refused'; detail: string; final: boolean; unauthorized?: boolean }
  | { state: 'unknown'; detail: string };

/** One write and the latest attempt at it. */
export interface WriteRecord extends RunOwned {
  /** The journal key of the call. */
  _id: string;
  tool: string;
  input: Stored<JsonObject>;
  idempotencyKey: string;
  attempt: number;
  runAttempt: number;
  /** How many attempts in a row were sent while an earlier one was in doubt. */
  repeats: number;
  /** Nothing was sent: the record stands for what may have been sent after a backup was made. */
  afterRestore: boolean;
  /** When the claimer's run entered the step. Only if the run's record says the same can it have been sent. */
  enteredAt?: Date;
  /** When the first attempt that is still in doubt was claimed. */
  sentAt: Date;
  /** The claim's deadline plus the tool's timeout: by then even a slow worker has given up. */
  quietAt: Date;
  /** For a write through a connection: the account that the latest attempt went to, and for which workflows. */
  sender?: { identity: string; workflows: string[] };
  /** What the tool had remembered for the latest attempt. */
  memory?: Stored<JsonObject>;
  /** Null while the attempt is claimed and has no result. */
  end: AttemptEnd | null;
}

export type EndedWrite = WriteRecord & { end: AttemptEnd };

export const Writes = mongoose.model(
  'Write',
  new mongoose.Schema<WriteRecord>(
    {
      ...ownedPaths,
      run: required,
      tool: required,
      input: Mixed,
      idempotencyKey: required,
      attempt: Number,
      runAttempt: Number,
      repeats: Number,
      afterRestore: Boolean,
      enteredAt: Date,
      sentAt: Date,
      quietAt: Date,
      sender: Mixed,
      memory: Mixed,
      end: Mixed,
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

export function findWritesOf(run: string): Promise<WriteRecord[]> {
  return Writes.find({ run }).lean();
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
export function findWritesFor(owner: string, workflow: string, since: Date): Promise<WriteRecord[]> {
  return Writes.find({ owner, 'sender.workflows': workflow, quietAt: { $gte: since } }).lean();
}

export function findUnfinishedWrites(runs: string[]): Promise<WriteRecord[]> {
  return Writes.find({ run: { $in: runs }, ...notDone }).lean();
}

/** Each attempt number is won once, and none is won after a success. */
export async function insertClaim(claim: WriteRecord): Promise<boolean> {
  if (claim.attempt === 1) return unlessDuplicate(bare(Writes).insertOne(claim));
  const { _id, ...next } = claim;
  const { matchedCount } = await Writes.updateOne({ _id, attempt: claim.attempt - 1, ...notDone }, next);
  return matchedCount === 1;
}

/** A success counts from any attempt, however late. A failure speaks only for its own attempt. */
export function endUpdate({ _id, attempt, end }: EndedWrite) {
  const filter = end.state === 'done' ? { _id, ...notDone } : { _id, attempt, end: null };
  return { filter, update: { $set: { end } } };
}

export async function recordEnd(write: WriteRecord, end: AttemptEnd): Promise<void> {
  const { filter, update } = endUpdate({ ...write, end });
  await bare(Writes).updateOne(filter, update);
}

/** Exchanges the answer of a write that is done, since a person has added to it. */
export async function replaceEnd(key: string, end: Extract<AttemptEnd, { state: 'done' }>): Promise<void> {
  await Writes.updateOne({ _id: key, 'end.state': 'done' }, { end });
}

export async function removeWritesOf(...runs: string[]): Promise<void> {
  await Writes.deleteMany({ run: { $in: runs } });
}
