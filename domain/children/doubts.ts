import type { RunRecord } from '../../store/runs/runs.ts';
import { hasOpenChild, idsOfDescendants } from '../../store/runs/tree.ts';
import { findUnfinishedWrites } from '../../store/runs/writes.ts';
import { mayHaveBeenMade } from '../calls/stranded.ts';
import { RunFailure, type ActiveStep } from '../runs/active-step.ts';

/** A write is claimed before it checks that its run is open, so none can appear once the run has ended. */
async function describeWriteInDoubt({ _id }: RunRecord): Promise<string | undefined> {
  for (const write of await findUnfinishedWrites([_id, ...(await idsOfDescendants(_id))])) {
    if (await mayHaveBeenMade(write))
      return `The outcome of one of its writes is unknown: see ${write.tool} in the journal of ${write.run}.`;
  }
  return undefined;
}

/** Keeps a parent from going on past a write that may or may not have happened, in this run or below it. */
export async function failIfWriteInDoubt(run: RunRecord, context: string): Promise<void> {
  const doubt = await describeWriteInDoubt(run);
  if (doubt) throw new RunFailure(`${context} ${doubt}`);
}

/** Why a step that has failed must not go on to a fallback, if a run that it started may yet write or may have. */
export async function describeUnsettledChildren(step: ActiveStep): Promise<string | undefined> {
  const { definition, standIn, key, run } = step;
  if (standIn || (definition?.kind !== 'call' && definition?.kind !== 'supervisor')) return undefined;
  if (await hasOpenChild(key)) return 'A run that this step started has not ended, and may have written.';
  return describeWriteInDoubt(run);
}
