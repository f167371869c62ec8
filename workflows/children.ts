import { startChild, TemporalFailure } from '@temporalio/workflow';
import type { ChildStarts, RunArguments } from '../schemas/runs/execution.ts';
import { attributesOfChild } from './search-attributes.ts';

/** Each start carries a skeleton, and one workflow task must stay below Temporal's 4 MB. */
const startsPerTask = 5;

/**
 * Starts child runs, and keeps no handle on them, because a child outlives its parent's execution whenever that
 * continues as new or is retried. A child that ends wakes its parent by a signal, and the parent reads its record.
 */
export class ChildStarter {
  private readonly started = new Set<string>();

  async start({ workflowType, skeleton, runs }: ChildStarts): Promise<void> {
    const due = runs.filter(({ run, attempt }) => !this.started.has(`${run}/${attempt}`));
    for (const { run, attempt } of due) this.started.add(`${run}/${attempt}`);
    for (let from = 0; from < due.length; from += startsPerTask) {
      const starts = due.slice(from, from + startsPerTask).map(({ run, attempt, summary, place }) =>
        startChild(workflowType, {
          workflowId: run,
          args: [{ attempt, skeleton, place } satisfies RunArguments],
          memo: { attempt },
          typedSearchAttributes: attributesOfChild(workflowType),
          staticSummary: summary,
          parentClosePolicy: 'ABANDON',
          cancellationType: 'ABANDON',
        }).catch((error: unknown) => {
          // The relay may have started it first. The workflow package does not export this error's class.
          const isStarted =
            error instanceof TemporalFailure && error.name === 'WorkflowExecutionAlreadyStartedError';
          if (!isStarted) throw error;
        }),
      );
      await Promise.all(starts);
    }
  }
}
