import { hasEnded } from '../../schemas/runs/run.ts';
import { changeRun } from '../../store/runs/run-changes.ts';
import { findRun, findRunsToCheck, setCheckTime, type RunRecord } from '../../store/runs/runs.ts';
import { findWrite, type WriteRecord } from '../../store/runs/writes.ts';
import { isInDoubt } from '../calls/attempts.ts';
import { reportRest } from '../children/parents.ts';
import { doChore } from '../chores.ts';
import type { WorkerServices } from '../services.ts';
import { eraseRun } from './deletion.ts';
import type { Execution } from './executions.ts';
import { checkLater, checkSoon } from './follow-up.ts';
import { stopDescendants, stopRun } from './stopping.ts';
import { checkAfterExpiry, hasExpired, settle } from './waiting.ts';

const runsPerSweep = 200;
const runsAtOnce = 10;
const stuckAfterFailedTasks = 3;
const dayMs = 24 * 3600_000;

/** Brings Temporal in line with what MongoDB has accepted. True if more is due at once. */
export async function reconcileRuns(services: WorkerServices): Promise<boolean> {
  const due = await findRunsToCheck(runsPerSweep);
  await doChore(services.log, due, {
    name: 'Checking a run',
    idOf: (run) => run._id,
    work: (run) => reconcile(services, run),
    putOff: setCheckTime,
    atOnce: runsAtOnce,
  });
  return due.length === runsPerSweep;
}

async function reconcile(services: WorkerServices, run: RunRecord): Promise<void> {
  const { executions } = services;
  if (run.idle || (run.status !== 'queued' && run.status !== 'running')) await reportRest(run);
  if (hasEnded(run.status)) {
    if (run.status === 'cancelled' || run.status === 'failed') await stopDescendants(run);
    if (run.status === 'cancelled') await executions.cancel(run._id);
    // It may have been failed from above, while its execution waits.
    else if (run.status === 'failed' && run.parent) await executions.wake(run._id);
    await (run.deleted ? eraseRun(run) : setCheckTime(run, null));
  } else if (run.waiting?.write) {
    // A worker that was taken for dead may yet report how its write ended.
    const write = await findWrite(run.waiting.write);
    if (write && !isInDoubt(write)) await settle(run, run.waiting, { status: 'resumed' });
    else await leaveWaiting(services, run, nextLookAt(write));
  } else if (run.waiting && run.parent && !run.restored && !hasExpired(run.waiting)) {
    await leaveWaiting(services, run, checkAfterExpiry(run.waiting));
  } else {
    await keepExecuting(services, run);
  }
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
  return write.quietAt > new Date() ? checkSoon() : checkLater();
}

async function keepExecuting({ executions, log }: WorkerServices, run: RunRecord): Promise<void> {
  const execution = await executions.describe(run._id);
  if (execution && (await closeIfTerminated(run, execution))) return;
  const isOpen = execution?.state === 'open';
  if (isOpen && execution.failedTasks) {
    // It is not woken meanwhile, as each signal makes Temporal count the failures anew.
    if (execution.failedTasks < stuckAfterFailedTasks) return setCheckTime(run, checkSoon());
    log.error(
      { run: run._id },
      'An execution is stuck, and is replaced. Its history in Temporal has the cause.',
    );
    // As a new attempt, so that the termination is not taken for an operator's. The next check starts it.
    if (await changeRun(run, { attempt: run.attempt + 1, checkAt: checkSoon() }))
      await executions.terminate(run._id);
    return;
  }
  if (!isOpen) await executions.start(run, { inTurn: true });
  // Waking it stands in for any signal that was lost, since the decision itself is in MongoDB.
  else if (run.status !== 'queued' || run.restored || execution.attempt !== run.attempt)
    await executions.wake(run._id);
  const nextCheck = run.waiting && !hasExpired(run.waiting) ? checkAfterExpiry(run.waiting) : checkLater();
  await setCheckTime(run, isOpen && execution.attempt !== run.attempt ? checkSoon() : nextCheck);
}

async function closeIfTerminated(run: RunRecord, { state, attempt }: Execution): Promise<boolean> {
  if (state !== 'terminated' || attempt !== run.attempt || hasEnded(run.status)) return false;
  await stopRun(run, 'An operator terminated the run in Temporal. Retry it to go on from this step.');
  return true;
}

/** Finds terminated runs that are due no check, such as those that wait for a person. */
export async function closeTerminatedRuns({ executions, log }: WorkerServices, since: Date): Promise<void> {
  await doChore(log, await executions.terminatedSince(since), {
    name: 'Closing a terminated run',
    idOf: ({ run }) => run,
    async work(execution) {
      const run = await findRun(execution.run);
      if (run) await closeIfTerminated(run, execution);
    },
  });
}
