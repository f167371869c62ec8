import type { RunKey } from '../../schemas/runs/execution.ts';
import { hasEnded, openStatuses } from '../../schemas/runs/run.ts';
import { changeRun } from '../../store/runs/run-changes.ts';
import { findRun, type RunRecord } from '../../store/runs/runs.ts';
import { findDescendants, statusesAbove } from '../../store/runs/tree.ts';
import { ending, failing, finishedStep } from './advance.ts';
import { checkSoon } from './follow-up.ts';

const runsAtOnce = 50;
const ancestorFailed = 'A run above this one failed. Retrying that run also retries this one.';

/** Ends a run from outside its steps. False if it changed since it was read. */
export async function stopRun(run: RunRecord, failure?: string): Promise<boolean> {
  const change = failure === undefined ? ending('cancelled') : failing(run, failure);
  const status = failure === undefined ? 'cancelled' : 'failed';
  const finished = run.status === 'queued' ? [] : [finishedStep(run, status, failure)];
  return (await changeRun(run, { ...change, checkAt: checkSoon() }, { finished })) !== null;
}

/** Records that an execution ends without its steps having ended the run. */
export async function closeRun(key: RunKey, failure?: string): Promise<void> {
  for (;;) {
    const run = await findRun(key.run);
    if (run?.attempt !== key.attempt || hasEnded(run.status) || (await stopRun(run, failure))) return;
  }
}

/** Below a failed run they fail too, so that a retry can go on. Below any other they are cancelled. */
export async function stopDescendants({ _id, status }: Pick<RunRecord, '_id' | 'status'>): Promise<void> {
  for (;;) {
    const open = await findDescendants(_id, runsAtOnce, openStatuses);
    if (open.length === 0) return;
    await Promise.all(open.map((run) => stopRun(run, status === 'failed' ? ancestorFailed : undefined)));
    // A retry has taken over.
    if (status === 'failed' && (await findRun(_id))?.status !== status) return;
  }
}

/** For a child that `stopDescendants` has not reached. True if an ancestor has ended. */
export async function stopIfOrphaned(run: RunRecord): Promise<boolean> {
  const above = await statusesAbove(run);
  const ended = above.filter(hasEnded);
  if (ended.length === 0 && above.length === (run.parent?.ancestors.length ?? 0)) return false;
  const canGoOn = ended.length > 0 && ended.every((status) => status === 'failed');
  await stopRun(run, canGoOn ? ancestorFailed : undefined);
  return true;
}
