import mongoose from 'mongoose';
import type { FileRef } from '../../schemas/definitions/fields.ts';
import type { Json, JsonObject } from '../../schemas/json.ts';
import type { Page, PageQuery } from '../../schemas/paging.ts';
import type { RunsQuery } from '../../schemas/runs/requests.ts';
import { openStatuses, type ItemCounts, type RunStatus } from '../../schemas/runs/run.ts';
import type { Outcome, WaitRequest } from '../../schemas/runs/waits.ts';
import { bare, Mixed, ownedPaths, readPage, required, schemaOptions, type Owned } from '../database.ts';
import type { Stored } from './values.ts';

export type StoredField = { value: Stored<Json>; origins: string[] } | { noValue: string };

export interface CurrentStep {
  /** Null for the responsibility check. */
  step: string | null;
  visit: number;
  /** A retry keeps the visit, and so finds the journal of the failed try. */
  tries: number;
  /** Templates read this as "now", so that running a step again renders the same values. */
  startedAt: Date;
  /** When it goes on: after a `wait`, or with a write after `not_done`. */
  until?: Date;
  /** For `call` with `each`: the length of the list, and how far it has been worked off. */
  items?: ItemCounts;
}

export interface FinishedStep extends CurrentStep {
  status: 'completed' | 'failed' | 'rejected' | 'cancelled';
  endedAt: Date;
  next?: string;
  error?: string;
}

export interface Waiting {
  id: string;
  type: WaitRequest['type'];
  /** Empty while the run goes on by itself. */
  deciders: string[];
  expiresAt?: Date;
  /** The files that deciders may download. */
  files: string[];
  /** The write whose outcome is unknown. */
  write?: string;
}

/**
 * Why a child does no work although its status is `running`: it, or a run below it, sleeps in a `wait`
 * step, or a run below it backs off from a busy service.
 */
export type Idleness = 'sleeping' | 'backing_off';

export interface ParentLink {
  run: string;
  /** The parent, then its parent, up to the root. */
  ancestors: string[];
  step: string;
  /** The journal key of the visit that called. */
  visit: string;
  item?: number;
  /** Names the request under which it was last started. A new one retries it if it has failed. */
  ticket: string;
  /** The product of the lengths of all lists above it. */
  breadth: number;
  /** Present if a supervisor called it. */
  supervised?: { respondWith?: string };
}

interface ChatPlace {
  conversation: string;
  /** A reply's place in it, from 1. */
  index?: number;
  /** All workflows that were mentioned up to here. */
  mentions?: string[];
  /** Stands for the message's idempotency key. */
  request?: string;
}

/** What a run answers to its supervisor. A later step replaces one of no higher rank. */
export interface Response {
  value: Stored<Json>;
  origins: string[];
  rank: number;
}

export interface RunRecord extends Owned {
  _id: string;
  viewers: string[];
  workflow: string;
  number: number;
  version: number | null;
  plan: string;
  idempotencyKey?: string;
  parent?: ParentLink;
  /** Present in a reply and its subagents, which are not listed as runs. */
  chat?: ChatPlace;
  /** The text that a reply's model is writing. */
  typing?: { turn: number; text: string };
  /** The reply whose card started it, and which may wait for its end. */
  awaitedBy?: string;
  status: RunStatus;
  /** Counts only while the status is `running`. */
  idle?: Idleness | null;
  attempt: number;
  /** Grows with every change of state. An activity writes only to the revision that it read. */
  revision: number;
  position: number;
  /** The step at work. In a run that has ended, the one at which a retry goes on. */
  current: CurrentStep;
  /** Both are keyed by `slot(name)`. */
  visits: Record<string, number>;
  fields: Record<string, StoredField>;
  files: FileRef[];
  input: Stored<JsonObject>;
  output?: Stored<Json>;
  outputOrigins?: string[];
  response?: Response;
  error: { step: string | null; message: string } | null;
  reason?: string;
  /** With the runs below it. */
  costMicroEur: number;
  /** Replaces the plan's budget, once its owner has raised that. */
  budgetMicroEur?: number;
  waiting: Waiting | null;
  /** A decision that was accepted and that the run has not yet taken. */
  decided: { id: string; type: WaitRequest['type']; outcome: Stored<Outcome> } | null;
  /** The failures in a row of one call. */
  setbacks: { call: string; count: number; since: Date } | null;
  /** When people are next told that it waits or has failed. */
  announce?: { at: Date; reminder: number } | null;
  /** The run comes from a backup, and may have written more than its journal says. */
  restored?: boolean;
  /** Its content is being removed. */
  deleted?: boolean;
  /** When the relay looks at the run, unless it moves before. */
  checkAt: Date | null;
  createdAt: Date;
  endedAt: Date | null;
}

export interface RunWithSteps extends RunRecord {
  steps: FinishedStep[];
}

const exists = { $exists: true };
const ifViewed = { partialFilterExpression: { viewers: { $gt: '' } } };

const schema = new mongoose.Schema<RunWithSteps>(
  {
    ...ownedPaths,
    viewers: [String],
    workflow: required,
    number: Number,
    version: Number,
    plan: required,
    idempotencyKey: String,
    parent: Mixed,
    chat: Mixed,
    typing: Mixed,
    awaitedBy: String,
    status: required,
    idle: String,
    attempt: Number,
    revision: Number,
    position: Number,
    current: Mixed,
    steps: Mixed,
    visits: Mixed,
    fields: Mixed,
    files: Mixed,
    input: Mixed,
    output: Mixed,
    outputOrigins: Mixed,
    response: Mixed,
    error: Mixed,
    reason: String,
    costMicroEur: Number,
    budgetMicroEur: Number,
    waiting: Mixed,
    decided: Mixed,
    setbacks: Mixed,
    announce: Mixed,
    restored: Boolean,
    deleted: Boolean,
    checkAt: Date,
    createdAt: Date,
    endedAt: Date,
  },
  schemaOptions,
)
  .index({ workspace: 1, workflow: 1, number: -1 }, { unique: true })
  .index({ idempotencyKey: 1 }, { unique: true, sparse: true })
  .index({ owner: 1, _id: -1 })
  .index({ owner: 1, workflow: 1, _id: -1 })
  .index({ owner: 1, status: 1, _id: -1 })
  .index({ owner: 1, workflow: 1, status: 1, _id: -1 })
  .index({ viewers: 1, _id: -1 })
  .index({ viewers: 1, workflow: 1, _id: -1 }, ifViewed)
  .index({ viewers: 1, status: 1, _id: -1 }, ifViewed)
  .index({ viewers: 1, workflow: 1, status: 1, _id: -1 }, ifViewed)
  .index({ 'waiting.deciders': 1, _id: 1 }, { partialFilterExpression: { 'waiting.deciders': exists } })
  .index({ 'files.id': 1 }, { sparse: true })
  .index({ 'parent.run': 1, _id: 1 }, { partialFilterExpression: { 'parent.run': exists } })
  .index({ 'parent.visit': 1, status: 1, idle: 1 }, { partialFilterExpression: { 'parent.visit': exists } })
  .index(
    { 'parent.ancestors': 1, status: 1, _id: 1 },
    { partialFilterExpression: { 'parent.ancestors': exists } },
  )
  .index(
    { 'chat.conversation': 1, 'chat.index': -1 },
    { partialFilterExpression: { 'chat.conversation': exists } },
  )
  .index({ 'chat.request': 1 }, { partialFilterExpression: { 'chat.request': exists } })
  .index({ checkAt: 1 })
  .index({ workspace: 1, checkAt: 1 })
  .index({ deleted: 1, checkAt: 1 }, { partialFilterExpression: { deleted: true } })
  .index({ 'announce.at': 1 }, { sparse: true })
  .index({ 'parent.run': 1, endedAt: 1 });

export const Runs = mongoose.model('Run', schema, 'runs');

/** mongoose drops keys such as `constructor`, which is a fine name for a field or a step. */
export const slot = (name: string): string => `_${name}`;
export const nameInSlot = (key: string): string => key.slice(1);

export type RunChange = Partial<RunRecord> & Record<`${'fields' | 'visits'}.${string}`, StoredField | number>;

export const withoutSteps = { steps: 0 } as const;
export const present = { deleted: { $ne: true } };
export const isOpen = { status: { $in: openStatuses } };

export function findRun(id: string): Promise<RunRecord | null> {
  return bare(Runs).findOne({ _id: id, ...present }, { projection: withoutSteps });
}

export function findRunWithSteps(id: string): Promise<RunWithSteps | null> {
  return bare(Runs).findOne({ _id: id, ...present });
}

export function findRunByIdempotencyKey(idempotencyKey: string): Promise<RunRecord | null> {
  return Runs.findOne({ idempotencyKey }, withoutSteps).lean();
}

export async function findFinishedStep(id: string, position: number): Promise<FinishedStep | undefined> {
  const run = await Runs.findById(id, { status: 1, steps: { $slice: [position, 1] } }).lean();
  return run?.steps[0];
}

/** Whether the record has the visit that began at this time, finished or not. */
export async function hasVisitFrom(id: string, startedAt: Date): Promise<boolean> {
  const visits = [{ 'current.startedAt': startedAt }, { 'steps.startedAt': startedAt }];
  return (await Runs.exists({ _id: id, $or: visits })) !== null;
}

export async function setCheckTime(run: RunRecord, checkAt: Date | null): Promise<void> {
  await Runs.updateOne({ _id: run._id, revision: run.revision }, { checkAt });
}

/** Gives how many there are. */
export async function checkAllOpenRunsNow(): Promise<number> {
  return (await Runs.updateMany(isOpen, { checkAt: new Date() })).matchedCount;
}

const stepsInLists = 100;

export function listRuns(member: string, query: RunsQuery): Promise<Page<RunWithSteps>> {
  const filter = {
    ...present,
    ...(query.parent === undefined
      ? { status: { $ne: 'skipped' as const }, chat: { $exists: false } }
      : { 'parent.run': query.parent }),
    ...(query.status !== undefined && { status: query.status }),
    ...(query.workflow !== undefined && { workflow: query.workflow }),
    ...(query.cursor !== undefined && { _id: { $lt: query.cursor } }),
  };
  const visible = {
    $or: [
      { owner: member, ...filter },
      { viewers: member, ...filter },
    ],
  };
  return readPage(
    query,
    (count) =>
      Runs.find(visible, { steps: { $slice: -stepsInLists } })
        .sort({ _id: -1 })
        .limit(count)
        .lean(),
    (run) => run._id,
  );
}

export function listRunsWaitingFor(member: string, query: PageQuery): Promise<Page<RunRecord>> {
  const filter = { 'waiting.deciders': member, _id: { $gt: query.cursor ?? '' } };
  return readPage<RunRecord>(
    query,
    (count) => Runs.find(filter, withoutSteps).sort({ _id: 1 }).limit(count).lean(),
    (run) => run._id,
  );
}

export async function findFilesOf(id: string): Promise<FileRef[]> {
  return (await Runs.findById(id, { files: 1 }).lean())?.files ?? [];
}

export async function isFileShownTo(member: string, file: string): Promise<boolean> {
  const shown = [{ viewers: member }, { 'waiting.deciders': member, 'waiting.files': file }];
  return (await Runs.exists({ 'files.id': file, $or: shown })) !== null;
}

export async function isFileInUse(file: string): Promise<boolean> {
  return (await Runs.exists({ 'files.id': file, ...present })) !== null;
}

/** A failed run may have been retried after the backup. Gives the count of open runs. */
export async function markUnfinishedRunsRestored(): Promise<number> {
  await Runs.updateMany({ status: 'failed' }, { restored: true });
  // The card of a reply that gave way can still be confirmed, and its run inherits the mark.
  await Runs.updateMany({ status: 'cancelled', 'chat.conversation': exists }, { restored: true });
  return (await Runs.updateMany(isOpen, { restored: true, checkAt: new Date() })).matchedCount;
}
