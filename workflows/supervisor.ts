import { isCancellation, startChild, workflowInfo } from '@temporalio/workflow';
import type { SkeletonStep } from '../schemas/definitions/plan.ts';
import type { Move, SupervisorArguments } from '../schemas/runs/execution.ts';
import { runAgent } from './agent.ts';
import { Execution } from './execution.ts';
import { nameOf, showDetails } from './labels.ts';
import { anyWait } from './mailbox.ts';
import { attributesOfChild } from './search-attributes.ts';

/** The workflow that runs the agent loop of one supervisor step. The runs that its model starts are its children. */
export async function supervisor(args: SupervisorArguments): Promise<Move> {
  try {
    return await runAgent(new Execution(args, args.run), args.name);
  } finally {
    showDetails('');
  }
}

/** Runs a supervisor step as a child workflow. Signals are sent to the run, which wakes the supervisor for them. */
export async function runSupervisor(execution: Execution, step: SkeletonStep): Promise<Move> {
  await execution.continueAsNewIfLong();
  const { runKey, place } = execution;
  const name = nameOf(step);
  const child = await startChild(supervisor, {
    workflowId: `${runKey.run}-supervisor-${place.position}-${workflowInfo().runId.slice(-8)}`,
    args: [{ ...runKey, place, name }],
    memo: { attempt: runKey.attempt },
    staticSummary: name,
    typedSearchAttributes: attributesOfChild(),
    // If the run continues as new, its next execution starts another supervisor, which goes on from the journal.
    parentClosePolicy: 'REQUEST_CANCEL',
  });
  showDetails(`${name}: waits for its supervisor`);
  const progress = { hasEnded: false };
  const onEnd = () => (progress.hasEnded = true);
  child.result().then(onEnd, onEnd);
  for (;;) {
    await execution.mailbox.waitForAny(() => progress.hasEnded);
    if (progress.hasEnded) return child.result();
    await execution.checkSignals();
    await child.signal('resume', { id: anyWait }).catch((error: unknown) => {
      // Any other failure means that the supervisor has just ended.
      if (isCancellation(error)) throw error;
    });
    await execution.continueAsNewIfLong();
  }
}
