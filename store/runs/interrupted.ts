import { Runs, withoutSteps, type RunRecord } from './runs.ts';

/** The runs of a workspace that have stopped at an interruption of their own with this cause, each once. */
export async function* readInterruptedBy(workspace: string, cause: string): AsyncIterable<RunRecord> {
  const filter = {
    workspace,
    status: 'interrupted' as const,
    cause,
    'waiting.type': 'interruption' as const,
  };
  // The cursor can come upon a run a second time, if the caller resumes it and it stops again.
  const seen = new Set<string>();
  for await (const run of Runs.find(filter, withoutSteps).lean().cursor()) {
    if (seen.has(run._id)) continue;
    seen.add(run._id);
    yield run;
  }
}
