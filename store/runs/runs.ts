import mongoose from 'mongoose';
import type { FinishedStep, RunState } from '../../engine/run-state.ts';
import type { RunProgress } from '../../engine/run-store.ts';
import type { FileRef } from '../../schemas/definitions/fields.ts';
import { stoppedStatuses } from '../../schemas/runs/causes.ts';
import { openStatuses } from '../../schemas/runs/run.ts';
import { UndoableStatus } from '../../schemas/runs/undo.ts';
import { batched } from '../batches.ts';
import { bare, Mixed, ownedPaths, required, schemaOptions } from '../database.ts';
import { seenIn, type RunScope } from './scope.ts';

interface ChatPlace {
  conversation: string;
  /** A reply's place in it, from 1. */
  index?: number;
  /** All workflows that were mentioned up to here. */
  mentions?: string[];
  /** Stands for the message's idempotency key. */
  request?: string;
}

/** A run as MongoDB has it: the engine's state, and what other parts of Stellwerk keep on it. */
export interface RunRecord extends RunState {
  /** Present in a reply and its subagents, which are not listed as runs. */
  chat?: ChatPlace;
  /** The text that a reply's model is writing. */
  typing?: { turn: number; text: string };
  /** Replaces the plan's budget, once its owner has raised that. */
  budgetMicroEur?: number;
  /** Its workflow was deleted, and another has taken the key since. */
  ofFormerWorkflow?: true;
  /** Its block of digests has it as it is now. See digests/blocks.ts. */
  digested?: true | null;
  /** What a search finds it by. Only queries use it, so it is not loaded with the run. */
  terms?: string[];
}

export interface RunWithSteps extends RunRecord {
  steps: FinishedStep[];
}

const exists = { $exists: true };
const ifViewed = { partialFilterExpression: { viewers: { $gt: '' } } };

export const byUndigested = { digested: 1, workspace: 1, workflow: 1, number: 1 } as const;
export const isStopped = { status: { $in: [...stoppedStatuses] } };

export const byTerm = { terms: 1, workspace: 1, _id: -1 } as const;
export const byVersion = { version: 1, workspace: 1, _id: -1, workflow: 1 } as const;
export const byCause = { workspace: 1, cause: 1, _id: -1 } as const;
export const bySubscription = { owner: 1, 'current.subscription': 1 } as const;

const schema = new mongoose.Schema<RunWithSteps>(
  {
    ...ownedPaths,
    viewers: [String],
    installation: String,
    handover: Mixed,
    workflow: required,
    number: Number,
    title: String,
    terms: { type: [String], default: undefined },
    version: Number,
    plan: required,
    moves: Mixed,
    preparedMove: Mixed,
    idempotencyKey: String,
    facts: Mixed,
    parent: Mixed,
    branch: Mixed,
    chat: Mixed,
    typing: Mixed,
    awaitedBy: String,
    undoOn: Mixed,
    undo: Mixed,
    undoes: Mixed,
    status: required,
    idle: String,
    backoffEnd: Date,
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
    outputTrace: Mixed,
    response: Mixed,
    error: Mixed,
    reason: Mixed,
    cancelled: Mixed,
    cause: String,
    costMicroEur: Number,
    budgetMicroEur: Number,
    waiting: Mixed,
    seating: Mixed,
    decided: Mixed,
    setbacks: Mixed,
    announce: Mixed,
    restored: Boolean,
    deleted: Boolean,
    digested: Boolean,
    ofFormerWorkflow: Boolean,
    checkAt: Date,
    createdAt: Date,
    endedAt: Date,
  },
  schemaOptions,
)
  // A branch has the number of its run. All other runs lack the last key, and so cannot share a number.
  .index({ workspace: 1, workflow: 1, number: -1, 'branch.key': 1 }, { unique: true })
  .index({ 'branch.key': 1 }, { partialFilterExpression: { 'branch.key': exists } })
  .index({ 'branch.of': 1, _id: 1 }, { partialFilterExpression: { 'branch.of': exists } })
  .index({ idempotencyKey: 1 }, { unique: true, sparse: true })
  .index({ owner: 1, _id: -1 })
  .index({ owner: 1, workflow: 1, _id: -1 })
  .index({ owner: 1, status: 1, _id: -1 })
  .index({ owner: 1, workflow: 1, status: 1, _id: -1 })
  .index({ owner: 1, installation: 1, _id: -1 })
  .index({ viewers: 1, _id: -1 })
  .index({ viewers: 1, workflow: 1, _id: -1 }, ifViewed)
  .index({ viewers: 1, status: 1, _id: -1 }, ifViewed)
  .index({ viewers: 1, workflow: 1, status: 1, _id: -1 }, ifViewed)
  .index(byTerm)
  .index(byVersion)
  .index(byCause, { partialFilterExpression: isStopped })
  .index({ 'waiting.deciders': 1, _id: 1 }, { partialFilterExpression: { 'waiting.deciders': exists } })
  .index({ 'handover.id': 1 }, { sparse: true })
  .index({ 'handover.formerOwners.id': 1 }, { sparse: true })
  .index({ 'waiting.reviewAt': 1 }, { sparse: true })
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
  .index(bySubscription, { partialFilterExpression: { 'current.subscription': exists, status: 'running' } })
  .index(byUndigested, { partialFilterExpression: { digested: null } })
  .index({ checkAt: 1 })
  .index({ workspace: 1, checkAt: 1 })
  .index({ deleted: 1, checkAt: 1 }, { partialFilterExpression: { deleted: true } })
  .index({ 'announce.at': 1 }, { sparse: true })
  .index({ 'parent.run': 1, endedAt: 1 });

export const Runs = mongoose.model('Run', schema, 'runs');

export const withoutSteps = { steps: 0, terms: 0 } as const;
export const present = { deleted: { $ne: true } };
export const noBranch = { branch: { $exists: false } };
/** Belongs in every update that changes what insights count of a run, or who sees it. */
export const undigested = { $unset: { digested: true } } as const;

/** The runs of the workflow that has this key now, or had it last. */
export const ofWorkflow = (workflow: string) => ({ workflow, ofFormerWorkflow: { $exists: false } });
export const isOpen = { status: { $in: openStatuses } };

export function findRun(id: string): Promise<RunRecord | null> {
  return bare(Runs).findOne({ _id: id, ...present }, { projection: withoutSteps });
}

export function findRunWithSteps(id: string): Promise<RunWithSteps | null> {
  return bare(Runs).findOne({ _id: id, ...present }, { projection: { terms: 0 } });
}

export function findRunByIdempotencyKey(idempotencyKey: string): Promise<RunRecord | null> {
  return Runs.findOne({ idempotencyKey }, withoutSteps).lean();
}

export async function findFinishedStep(id: string, position: number): Promise<FinishedStep | undefined> {
  const run = await Runs.findById(id, { status: 1, steps: { $slice: [position, 1] } }).lean();
  return run?.steps[0];
}

export async function findFinishedSteps(id: string): Promise<FinishedStep[]> {
  return (await Runs.findById(id, { steps: 1 }).lean())?.steps ?? [];
}

const findProgressInBatch = batched((lists: string[][]) => {
  const ids = lists.flat();
  // MongoDB answers a query for one id alone without planning it.
  const filter = { _id: ids.length === 1 ? ids[0] : { $in: ids } };
  return bare(Runs)
    .find(filter, { projection: { status: 1, current: 1, waiting: 1, preparedMove: 1, deleted: 1 } })
    .toArray();
});

/** This comes before every call of a tool. */
export async function findProgress(ids: string[]): Promise<RunProgress[]> {
  const { result } = await findProgressInBatch(ids);
  return result.filter(({ _id, deleted }) => !deleted && ids.includes(_id));
}

export async function setCheckTime(run: RunRecord, checkAt: Date | null): Promise<void> {
  await Runs.updateOne({ _id: run._id, revision: run.revision }, { checkAt });
}

/** Gives how many there are. */
export async function checkAllOpenRunsNow(): Promise<number> {
  return (await Runs.updateMany(isOpen, { checkAt: new Date() })).matchedCount;
}

export async function findFilesOf(id: string): Promise<FileRef[]> {
  return (await Runs.findById(id, { files: 1 }).lean())?.files ?? [];
}

export async function isFileShownIn(scope: RunScope, file: string): Promise<boolean> {
  // The owner has not uploaded a file that came with someone else's answer.
  return (await Runs.exists({ 'files.id': file, ...seenIn(scope, {}) })) !== null;
}

export async function hasRunIn(scope: RunScope, workflow: string): Promise<boolean> {
  return (await Runs.exists(seenIn(scope, { workflow, ...present }))) !== null;
}

export async function isFileInUse(file: string): Promise<boolean> {
  return (await Runs.exists({ 'files.id': file, ...present })) !== null;
}

/** A run that had ended may have been retried or undone after the backup. Gives the count of open runs. */
export async function markUnfinishedRunsRestored(): Promise<number> {
  // The card of a cancelled reply can still be confirmed, and its run inherits the mark too.
  await Runs.updateMany({ status: { $in: UndoableStatus.options } }, { restored: true });
  return (await Runs.updateMany(isOpen, { restored: true, checkAt: new Date() })).matchedCount;
}
