import type { RunState } from '../../engine/run-state.ts';
import { bare, unlessDuplicate } from '../database.ts';
import { requireRoom } from '../disk.ts';
import { bytesPerRun } from './creation.ts';
import { noteFreshVisit } from './fresh-visits.ts';
import { findRun, isOpen, Runs, withoutSteps, type RunRecord, type RunWithSteps } from './runs.ts';

/** Gives the branch that has the same key instead, if there is one. Null if that has been deleted since. */
export async function createBranch(branch: RunState): Promise<RunRecord | null> {
  await requireRoom(branch.workspace, bytesPerRun + JSON.stringify(branch.fields).length, 'open run');
  if (!(await unlessDuplicate(bare(Runs).insertOne({ ...branch, steps: [] }))))
    return Runs.findOne({ idempotencyKey: branch.idempotencyKey }, withoutSteps).lean();
  noteFreshVisit(branch);
  return branch;
}

export function findBranches(visit: string): Promise<RunRecord[]> {
  // "0" is the character after "/".
  return Runs.find({ 'branch.key': { $gt: `${visit}/`, $lt: `${visit}0` } }, withoutSteps).lean();
}

/** Of a visible run, at any depth. */
export function findOpenBranches(run: string): Promise<Pick<RunRecord, '_id' | 'revision'>[]> {
  return Runs.find({ 'branch.of': run, ...isOpen }, { revision: 1 })
    .sort({ _id: 1 })
    .lean();
}

/** Of these visible runs, at any depth. */
export function findBranchesOf(runs: string[]): Promise<Pick<RunRecord, '_id' | 'branch'>[]> {
  return Runs.find({ 'branch.of': { $in: runs } }, { branch: 1 }).lean();
}

/** What a branch has done. Its fields are left out, since each branch has a copy of all that its parent had. */
export type BranchTrail = Pick<
  RunWithSteps,
  '_id' | 'branch' | 'parent' | 'status' | 'position' | 'current' | 'steps' | 'decided'
>;

/** The newest branches of a visible run at any depth, each with its last steps. Oldest first. With `branches: 0`, all of them. */
export async function findBranchTrails(
  run: string,
  most: { branches: number; steps: number },
): Promise<BranchTrail[]> {
  const parts = { branch: 1, parent: 1, status: 1, position: 1, current: 1, decided: 1 };
  const newest = await Runs.find({ 'branch.of': run }, { ...parts, steps: { $slice: -most.steps } })
    .sort({ _id: -1 })
    .limit(most.branches)
    .lean();
  return newest.reverse();
}

/** The run with this id or, given the id of a branch, the run that it is a part of. */
export async function findVisibleRun(id: string): Promise<RunRecord | null> {
  const run = await findRun(id);
  return run?.branch ? findRun(run.branch.of) : run;
}
