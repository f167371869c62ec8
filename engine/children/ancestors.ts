import { hasEnded } from '../../schemas/runs/run.ts';
import { checkSoon } from '../check-times.ts';
import type { Ports, StatePorts } from '../ports.ts';
import type { RunState } from '../run-state.ts';
import { comesToRest, isAtRest } from '../status.ts';

// How a child's changes reach the runs above it. The nearest comes first, since each derives its status from those
// below it. A parent holds no handle on a child: it is woken, and then reads the child's state from the store.

/** Tells the runs that wait for this one about a change that its step has committed. */
export async function tellWaitingRuns(ports: Ports, before: RunState, after: RunState): Promise<void> {
  if (before.idle && !isAtRest(after)) await markAncestorsRunning(ports, after);
  const waiter = after.parent?.run ?? after.awaitedBy;
  // An idle child tells its parent each time, since a crash may have kept it from doing so the first time.
  if (waiter && (after.idle || comesToRest(before, after))) ports.worker.wake(waiter);
}

/** The child goes on, so those above it no longer wait. */
export async function markAncestorsRunning(
  { store, clock }: StatePorts,
  { parent }: RunState,
): Promise<void> {
  for (const id of parent?.ancestors ?? [])
    await store.runs.markDue(id, { status: 'running', idle: null, checkAt: checkSoon(clock.now()) });
}

/** Has the relay wake those who wait for a run at rest, in case that the run's own signal was lost. */
export async function reportRest({ store: { runs }, clock }: StatePorts, run: RunState): Promise<void> {
  const { parent, awaitedBy, status } = run;
  const due = { checkAt: clock.now() };
  if (awaitedBy && hasEnded(status)) await runs.markDue(awaitedBy, due);
  if (!parent) return;
  if (hasEnded(status)) await runs.markDue(parent.run, due, parent.step);
  else for (const id of parent.ancestors) await runs.markDue(id, due);
}
