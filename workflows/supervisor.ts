import { isCancellation, patched, startChild, workflowInfo } from '@temporalio/workflow';
import type { SkeletonStep } from '../schemas/definitions/plan.ts';
import type { Move, SupervisorArguments } from '../schemas/runs/execution.ts';
import { runAgent } from './agent.ts';
import { Driver } from './driver.ts';
import { anyWait } from './mailbox.ts';
import { attributesOfChild } from './search-attributes.ts';

/** The agent loop of one supervisor step. The workflows that its model picks are its children. */
export function supervisor(args: SupervisorArguments): Promise<Move> {
  return runAgent(new Driver(args, args.run), args.skeleton.steps[0]?.name ?? 'Supervisor');
}

/** Runs the supervisor as a child workflow, and passes on to it what wakes the run. */
export async function runSupervisor(driver: Driver, step: SkeletonStep): Promise<Move> {
  await driver.renewIfLong();
  const { runKey, place } = driver;
  const child = await startChild(supervisor, {
    workflowId: `${runKey.run}-supervisor-${place.position}-${workflowInfo().runId.slice(-8)}`,
    args: [{ ...runKey, place, skeleton: { steps: [step] }, signals: [] }],
    staticSummary: step.name,
    typedSearchAttributes: attributesOfChild(),
    parentClosePolicy: 'REQUEST_CANCEL',
  });
  let hasEnded = false;
  const onEnd = () => (hasEnded = true);
  child.result().then(onEnd, onEnd);
  // A supervisor waits for an approval itself before it repeats a write.
  const withDecisions = patched('pass-on-decisions');
  for (;;) {
    const wakes = await driver.mailbox.receiveWakes(() => hasEnded, withDecisions);
    if (!wakes) return child.result();
    if (withDecisions && driver.mailbox.hasUnchecked) {
      await driver.checkSignals();
      wakes.push(anyWait);
    }
    for (const id of wakes) {
      await child.signal('resume', { id }).catch((error: unknown) => {
        // Otherwise it has just ended.
        if (isCancellation(error)) throw error;
      });
    }
    // The supervisor of a new execution goes on from the journal.
    await driver.renewIfLong();
  }
}
