import { checkAfterExpiry, checkLater, checkSoon } from '../../engine/check-times.ts';
import { reportRest } from '../../engine/children/ancestors.ts';
import { commit } from '../../engine/commit.ts';
import { isInDoubt } from '../../engine/interlock/doubts.ts';
import type { WriteRecord } from '../../engine/records.ts';
import { hasExpired, isAtRest } from '../../engine/status.ts';
import { stopDescendants, stopRun } from '../../engine/stopping.ts';
import { settle } from '../../engine/waits/waits.ts';
import { hasEnded } from '../../schemas/runs/run.ts';
import { findDueRuns } from '../../store/runs/due-runs.ts';
import { storedRuns } from '../../store/runs/run-store.ts';
import { setCheckTime, type RunRecord } from '../../store/runs/runs.ts';
import { findWrite } from '../../store/runs/writes.ts';
import type { Duty, Sweep } from '../duty.ts';
import type { WorkerServices } from '../services.ts';

/** A round is short, because a run that becomes due during one waits for the next. */
const runsPerRound = 30;
const stuckAfterFailedTasks = 3;
const dayMs = 24 * 3600_000;

const dueRuns: Sweep<RunRecord> = {
  name: 'Checking a run',
  findDue: () => findDueRuns(runsPerRound),
  idOf: (run) => run._id,
  work: checkRun,
  putOff: setCheckTime,
  atOnce: 10,
  drains: true,
};

/**
 * Tells Temporal what MongoDB has accepted: it starts a run that has no execution, wakes one that has a decision,
 * and cancels one that was cancelled. Whoever changes a run tries that first, and sets the run's `checkAt` in the
 * same write. So the relay makes up for a call that was lost or never made.
 */
export const relay: Duty = { everyMs: 1000, sweeps: [dueRuns] };

async function checkRun(run: RunRecord, services: WorkerServices): Promise<void> {
  if (hasEnded(run.status)) {
    await relayEnd(services, run);
    return setCheckTime(run, null);
  }
  if (isAtRest(run)) await reportRest(storedRuns, run);
  if (run.waiting?.write) {
    // A worker that was taken for dead may yet report how its write ended.
    const write = await findWrite(run.waiting.write);
    if (write && !isInDoubt(write)) await settle(storedRuns, run, run.waiting, { status: 'resumed' });
    else await leaveWaiting(services, run, nextLookAt(write));
  } else if (run.waiting && run.parent && !run.restored && !hasExpired(run.waiting, new Date())) {
    await leaveWaiting(services, run, checkAfterExpiry(run.waiting));
  } else {
    await keepExecuting(services, run);
  }
}

/** Passes the end of a run on to the runs above and below it, and to its execution. */
export async function relayEnd({ executions }: WorkerServices, run: RunRecord): Promise<void> {
  await reportRest(storedRuns, run);
  if (run.status === 'cancelled' || run.status === 'failed') await stopDescendants(storedRuns, run);
  if (run.status === 'cancelled') await executions.cancel(run._id);
  // It may have been failed from above, while its execution waits.
  else if (run.status === 'failed' && run.parent) await executions.wake(run._id);
}

/** Nothing has happened that the run must be woken for. But its timer and signals need an execution. */
async function leaveWaiting(
  { executions }: WorkerServices,
  run: RunRecord,
  checkAt: Date | null,
): Promise<void> {
  if (!(await executions.describe(run._id))) await executions.start(run, { inTurn: true });
  await setCheckTime(run, checkAt);
}

/** Only a claim without a result can still get one, and after a day its worker is surely gone. */
function nextLookAt(write: WriteRecord | null): Date | null {
  if (!write || write.end || write.quietAt.getTime() + dayMs < Date.now()) return null;
  return write.quietAt > new Date() ? checkSoon(new Date()) : checkLater(new Date());
}

async function keepExecuting({ executions, log }: WorkerServices, run: RunRecord): Promise<void> {
  const execution = await executions.describe(run._id);
  if (execution?.state === 'terminated' && execution.attempt === run.attempt) return failTerminatedRun(run);
  const isOpen = execution?.state === 'open';
  if (isOpen && execution.failedTasks) {
    // It is not woken meanwhile, as each signal makes Temporal count the failures anew.
    if (execution.failedTasks < stuckAfterFailedTasks) return setCheckTime(run, checkSoon(new Date()));
    log.error(
      { run: run._id },
      'An execution is stuck, and is replaced. Its history in Temporal has the cause.',
    );
    // As a new attempt, so that the termination is not taken for an operator's. The next check starts it.
    if (await commit(storedRuns, run, { type: 'execution_replaced' })) await executions.terminate(run._id);
    return;
  }
  if (!isOpen) await executions.start(run, { inTurn: true });
  // Waking it stands in for any signal that was lost, since the decision itself is in MongoDB.
  else if (run.status !== 'queued' || run.restored || execution.attempt !== run.attempt)
    await executions.wake(run._id);
  const nextCheck =
    run.waiting && !hasExpired(run.waiting, new Date())
      ? checkAfterExpiry(run.waiting)
      : checkLater(new Date());
  await setCheckTime(run, isOpen && execution.attempt !== run.attempt ? checkSoon(new Date()) : nextCheck);
}

export async function failTerminatedRun(run: RunRecord): Promise<void> {
  await stopRun(
    storedRuns,
    run,
    'An operator terminated the run in Temporal. Retry it to go on from this step.',
  );
}
