import type { FileRef } from '../../schemas/definitions/fields.ts';
import { hasEnded, type RunStatus } from '../../schemas/runs/run.ts';
import { bare, type Owned } from '../database.ts';
import { findRun, isOpen, present, Runs, withoutSteps, type RunRecord } from './runs.ts';

// Queries over a run together with the runs above and below it.

export const lineOf = ({ _id, parent }: RunRecord): string[] => [_id, ...(parent?.ancestors ?? [])];

/** For a child, the run at the top. Otherwise the run itself. */
export const rootOf = ({ _id, parent }: RunRecord): string => parent?.ancestors.at(-1) ?? _id;

export async function findRoot(run: RunRecord): Promise<RunRecord | null> {
  return run.parent ? findRun(rootOf(run)) : run;
}

async function areAllOpen(ids: string[]): Promise<boolean> {
  // This comes before every read, and a plain find costs MongoDB less than a count.
  const open = await bare(Runs)
    .find({ _id: { $in: ids }, ...isOpen }, { projection: { _id: 1 }, hint: '_id_' })
    .toArray();
  return open.length === ids.length;
}

export const isLineOpen = (run: RunRecord): Promise<boolean> => areAllOpen(lineOf(run));

export async function areAncestorsOpen({ parent }: RunRecord): Promise<boolean> {
  return !parent || areAllOpen(parent.ancestors);
}

/** False if the run has ended, or if its record is not at the visit that `run` is at. */
export async function isOpenAtVisit({ _id, current }: RunRecord): Promise<boolean> {
  const stored = await bare(Runs).findOne({ _id }, { projection: { status: 1, current: 1 } });
  return !!stored && !hasEnded(stored.status) && +stored.current.startedAt === +current.startedAt;
}

/** Gives a file to the run and to those above it, which may get it as output. False if one has ended or is full. */
export async function addFileToLine(run: RunRecord, file: FileRef, most: number): Promise<boolean> {
  // The root first, as deleting it deletes the file.
  for (const _id of lineOf(run).reverse()) {
    const filter = { _id, ...isOpen, [`files.${most - 1}`]: { $exists: false } };
    if ((await Runs.updateOne(filter, { $addToSet: { files: file } })).matchedCount === 0) return false;
  }
  return true;
}

/** One for each ancestor that still exists. */
export async function statusesAbove({ parent }: RunRecord): Promise<RunStatus[]> {
  if (!parent) return [];
  const ancestors = await Runs.find({ _id: { $in: parent.ancestors }, ...present }, { status: 1 }).lean();
  return ancestors.map(({ status }) => status);
}

/** A new revision, so that what the run concluded from an older look at its children cannot be stored. */
export async function rouse(
  run: string,
  change: { checkAt: Date; status?: 'running'; idle?: null },
  step?: string,
) {
  await Runs.updateOne(
    { _id: run, ...isOpen, waiting: null, ...(step !== undefined && { 'current.step': step }) },
    { $set: change, $inc: { revision: 1 } },
  );
}

/** Oldest first. */
export function findChildrenOf(visit: string): Promise<RunRecord[]> {
  return Runs.find({ 'parent.visit': visit }, withoutSteps).sort({ _id: 1 }).lean();
}

/** The open children but for those that sleep or wait for a decision, of which there may be thousands. */
export function findBusyChildren(visit: string): Promise<RunRecord[]> {
  const busy = [
    { 'parent.visit': visit, status: { $in: ['queued' as const, 'interrupted' as const] } },
    { 'parent.visit': visit, status: 'running' as const, idle: { $ne: 'sleeping' as const } },
  ];
  return Runs.find({ $or: busy }, withoutSteps).lean();
}

export async function hasChildIn(visit: string, status: RunStatus): Promise<boolean> {
  return (await Runs.exists({ 'parent.visit': visit, status })) !== null;
}

export async function hasOpenChild(visit: string): Promise<boolean> {
  return (await Runs.exists({ 'parent.visit': visit, ...isOpen })) !== null;
}

export function findChildrenFailedBefore(visit: string, ticket: string, count: number): Promise<RunRecord[]> {
  return Runs.find(
    { 'parent.visit': visit, status: 'failed', 'parent.ticket': { $ne: ticket } },
    withoutSteps,
  )
    .limit(count)
    .lean();
}

export type ChildEnd = Pick<
  RunRecord,
  'parent' | 'status' | 'output' | 'outputOrigins' | 'error' | 'reason' | 'current'
>;

/** By an index without the status, in which a change of status could hide a child from the scan. */
export function readChildEnds(parent: string, visit: string): AsyncIterable<ChildEnd> {
  const parts = { parent: 1, status: 1, output: 1, outputOrigins: 1, error: 1, reason: 1, current: 1 };
  return Runs.find({ 'parent.run': parent, 'parent.visit': visit }, parts)
    .hint({ 'parent.run': 1, _id: 1 })
    .lean()
    .cursor();
}

type ChildSummary = Pick<RunRecord, '_id' | 'workflow' | 'number' | 'status' | 'parent'>;

export function listChildren(parent: string, count: number): Promise<ChildSummary[]> {
  return Runs.find({ 'parent.run': parent }, { workflow: 1, number: 1, status: 1, parent: 1 })
    .sort({ _id: 1 })
    .limit(count)
    .lean();
}

export function findDescendants(run: string, count: number, statuses?: RunStatus[]): Promise<RunRecord[]> {
  return Runs.find({ 'parent.ancestors': run, ...(statuses && { status: { $in: statuses } }) }, withoutSteps)
    .limit(count)
    .lean();
}

/** The runs below that wait for a person themselves, oldest first. */
export function findWaitingBelow(
  run: string,
  status: 'waiting' | 'interrupted',
  count: number,
): Promise<RunRecord[]> {
  return Runs.find({ 'parent.ancestors': run, status, 'waiting.deciders.0': { $exists: true } }, withoutSteps)
    .sort({ _id: 1 })
    .limit(count)
    .lean();
}

export function idsOfDescendants(run: string): Promise<string[]> {
  return Runs.distinct('_id', { 'parent.ancestors': run });
}

export function findOpenRootsOf(holder: Owned, count: number): Promise<RunRecord[]> {
  return Runs.find({ ...holder, 'parent.run': null, ...isOpen }, withoutSteps)
    .limit(count)
    .lean();
}
