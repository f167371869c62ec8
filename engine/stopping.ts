import { phrase, type Phrase } from '../schemas/phrase.ts';
import type { RunKey } from '../schemas/runs/execution.ts';
import { hasEnded, openStatuses } from '../schemas/runs/run.ts';
import { commit } from './commit.ts';
import type { StatePorts } from './ports.ts';
import { isAtVisit, visitKeyOf, type RunState } from './run-state.ts';

// How runs are ended from outside their steps.

const runsAtOnce = 50;
const ancestorFailed = phrase(
  'A run above this one failed. Retrying that run also retries this one.',
  'Ein übergeordneter Lauf ist fehlgeschlagen. Wird er wiederholt, geht auch dieser weiter.',
);
const branchCancelled = phrase(
  'An operator cancelled this branch in Temporal. Retry the run to go on from this step.',
  'Der Betreiber hat diesen Zweig in Temporal abgebrochen. Wiederholen Sie den Lauf, damit er bei diesem Schritt weitergeht.',
);

/** Cancels the run, or fails it with this message. False if it changed since it was read. */
export async function stopRun(ports: StatePorts, run: RunState, failure?: Phrase): Promise<boolean> {
  return (await commit(ports, run, { type: 'stopped', failure })) !== null;
}

/** Records that an execution ends although its steps have not ended the run. */
export async function closeRun(ports: StatePorts, key: RunKey, failure?: Phrase): Promise<void> {
  for (;;) {
    const run = await ports.store.runs.find(key.run);
    if (run?.attempt !== key.attempt || hasEnded(run.status)) return;
    // A branch that was cancelled by itself could never be retried, and its run would never get past the join.
    if (await stopRun(ports, run, failure ?? (run.branch && branchCancelled))) return;
  }
}

/** Below a failed run they fail too, so that a retry can go on with them. Below any other they are cancelled. */
export async function stopDescendants(
  ports: StatePorts,
  { _id, status }: Pick<RunState, '_id' | 'status'>,
): Promise<void> {
  const { runs, tree } = ports.store;
  const failure = status === 'failed' ? ancestorFailed : undefined;
  for (;;) {
    const open = await tree.findDescendants(_id, openStatuses, runsAtOnce);
    if (open.length === 0) return;
    await Promise.all(open.map((run) => stopRun(ports, run, failure)));
    // A retry has taken over.
    if (failure && (await runs.find(_id))?.status !== status) return;
  }
}

/**
 * Stops a child that nobody waits for: one that `stopDescendants` has not reached yet, or one that a slow worker
 * has created for a step that the parent had given up. True if it is such a child.
 */
export async function stopIfOrphaned(ports: StatePorts, run: RunState): Promise<boolean> {
  if (!run.parent) return false;
  const { ancestors, visit } = run.parent;
  const above = await ports.store.runs.findProgress(ancestors);
  const ended = above.filter(({ status }) => hasEnded(status));
  const isWhole = above.length === ancestors.length;
  if (isWhole && ended.length === 0 && above.some((each) => isAtVisit(each, visit))) return false;
  // A retry of the runs above can go on with a child that has failed, as long as its parent has not left the step.
  const canGoOn =
    isWhole &&
    ended.every(({ status }) => status === 'failed') &&
    above.some((each) => visitKeyOf(each) === visit);
  await stopRun(ports, run, canGoOn ? ancestorFailed : undefined);
  return true;
}
