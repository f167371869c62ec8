import pLimit from 'p-limit';
import { isOpen, present, Runs, withoutSteps, type RunRecord } from './runs.ts';

const queriesAtOnce = 10;

/**
 * About `count` runs whose check is due, taken from all workspaces in turn, and the oldest of each first.
 * Every workspace with a due run has at least one among them, however long another's backlog is.
 */
export async function findDueRuns(count: number): Promise<RunRecord[]> {
  const due = { checkAt: { $lte: new Date() } };
  // This is the usual case, and one seek in an index however many workspaces there are.
  if (!(await Runs.exists(due))) return [];
  // With a bound on the workspace, MongoDB skips from one workspace to the next and does not read their backlogs.
  const workspaces = await Runs.distinct('workspace', { workspace: { $gt: '' }, ...due });
  const share = Math.ceil(count / workspaces.length);
  const queues = await pLimit(queriesAtOnce).map(workspaces, (workspace) =>
    Runs.find({ workspace, ...due, ...present }, withoutSteps)
      .sort({ checkAt: 1 })
      .limit(share)
      .lean(),
  );
  return queues
    .flatMap((queue) => queue.map((run, place) => ({ run, place })))
    .sort((a, b) => a.place - b.place)
    .map(({ run }) => run);
}

export function findDueDeletedRuns(count: number): Promise<RunRecord[]> {
  return Runs.find({ deleted: true, checkAt: { $lte: new Date() } }, withoutSteps)
    .sort({ checkAt: 1 })
    .limit(count)
    .lean();
}

export function findOpenRuns(ids: string[]): Promise<RunRecord[]> {
  return Runs.find({ _id: { $in: ids }, ...isOpen, ...present }, withoutSteps).lean();
}
