import { phrase } from '../schemas/phrase.ts';
import { hasEnded } from '../schemas/runs/run.ts';
import { checkAfterExpiry, checkLater, checkSoon } from './check-times.ts';
import { reportRest } from './children/ancestors.ts';
import { commit } from './commit.ts';
import { UnreadablePlan } from './failures.ts';
import { isInDoubt } from './interlock/doubts.ts';
import { settlePreparedMove } from './moving/prepared.ts';
import type { RelayPorts, StatePorts } from './ports.ts';
import type { WriteRecord } from './records.ts';
import type { RunState } from './run-state.ts';
import { hasExpired, isAtRest, wasCutShort } from './status.ts';
import { stopDescendants, stopRun } from './stopping.ts';
import { relayUndo } from './undo/start.ts';
import { settle } from './waits/waits.ts';

const stuckAfterFailedTasks = 3;
const dayMs = 24 * 3600_000;

/**
 * The relay's look at a run whose `checkAt` has come. It tells Temporal what the store has accepted: it starts a run
 * that has no execution, wakes one that has a decision, and cancels one that was cancelled. Whoever changes a run tries
 * that first, and sets `checkAt` in the same write. So this makes up for a call that was lost or never made.
 */
export async function checkRun(ports: RelayPorts, run: RunState): Promise<void> {
  const { store, clock } = ports;
  if (run.preparedMove) {
    // Either way of ending it asks for another check.
    const settled = await settlePreparedMove(ports, run);
    return settled?.preparedMove ? store.runs.setCheckTime(settled, checkSoon(clock.now())) : undefined;
  }
  if (hasEnded(run.status)) {
    await relayEnd(ports, run);
    return store.runs.setCheckTime(run, await relayUndo(ports, run));
  }
  if (isAtRest(run)) await reportRest(ports, run);
  if (run.waiting?.write) {
    // A worker that was taken for dead may yet report how its write ended.
    const write = await store.writes.find(run.waiting.write);
    if (write && !isInDoubt(write)) await settle(ports, run, run.waiting, { status: 'resumed' });
    else await leaveWaiting(ports, run, nextLookAt(write, clock.now()));
  } else if (
    run.waiting &&
    run.parent &&
    !run.restored &&
    !run.moves &&
    !hasExpired(run.waiting, clock.now())
  ) {
    await leaveWaiting(ports, run, checkAfterExpiry(run.waiting));
  } else {
    await keepExecuting(ports, run);
  }
}

/** Passes the end of a run on to the runs above and below it, and to its execution. */
export async function relayEnd(ports: RelayPorts, run: RunState): Promise<void> {
  await reportRest(ports, run);
  if (wasCutShort(run)) await stopDescendants(ports, run);
  if (run.status === 'cancelled') await ports.executions.cancel(run._id);
  // It may have been failed from above, while its execution waits.
  else if (run.status === 'failed' && run.parent) await ports.executions.wake(run._id);
}

/** Nothing has happened that the run must be woken for. But its timer and signals need an execution. */
async function leaveWaiting(ports: RelayPorts, run: RunState, checkAt: Date | null): Promise<void> {
  const { store, executions } = ports;
  if (!(await executions.describe(run._id))) await startExecution(ports, run);
  await store.runs.setCheckTime(run, checkAt);
}

async function startExecution(ports: RelayPorts, run: RunState): Promise<void> {
  try {
    await ports.executions.start(run, { inTurn: true });
  } catch (error) {
    if (!(error instanceof UnreadablePlan)) throw error;
    // Trying again would not help. The run shows the cause, and can be retried once the plan is mended.
    await stopRun(ports, run, error.phrase);
  }
}

/** Only a claim without a result can still get one, and after a day its worker is surely gone. */
function nextLookAt(write: WriteRecord | null, now: Date): Date | null {
  if (!write || write.end || write.quietAt.getTime() + dayMs < now.getTime()) return null;
  return write.quietAt > now ? checkSoon(now) : checkLater(now);
}

async function keepExecuting(ports: RelayPorts, run: RunState): Promise<void> {
  const { store, clock, executions } = ports;
  const execution = await executions.describe(run._id);
  if (execution?.state === 'terminated' && execution.attempt === run.attempt)
    return failTerminatedRun(ports, run);
  const isOpen = execution?.state === 'open';
  if (isOpen && execution.failedTasks) {
    // It is not woken meanwhile, as each signal makes Temporal count the failures anew.
    if (execution.failedTasks < stuckAfterFailedTasks)
      return store.runs.setCheckTime(run, checkSoon(clock.now()));
    ports.reportStuck(run._id);
    // It gets a new attempt, so that the termination is not taken for an operator's. The next check starts it.
    if (await commit(ports, run, { type: 'execution_replaced' })) await executions.terminate(run._id);
    return;
  }
  if (!isOpen) await startExecution(ports, run);
  // Waking it stands in for any signal that was lost, since the decision itself is in the store.
  else if (run.status !== 'queued' || run.restored || execution.attempt !== run.attempt)
    await executions.wake(run._id);
  const now = clock.now();
  const next = run.waiting && !hasExpired(run.waiting, now) ? checkAfterExpiry(run.waiting) : checkLater(now);
  await store.runs.setCheckTime(run, isOpen && execution.attempt !== run.attempt ? checkSoon(now) : next);
}

export async function failTerminatedRun(ports: StatePorts, run: RunState): Promise<void> {
  await stopRun(
    ports,
    run,
    phrase(
      'An operator terminated the run in Temporal. Retry it to go on from this step.',
      'Der Betreiber hat den Lauf in Temporal beendet. Wiederholen Sie ihn, damit er bei diesem Schritt weitergeht.',
    ),
  );
}
