import type { RunRecord } from '../../store/runs/runs.ts';
import { idsOfDescendants } from '../../store/runs/tree.ts';
import { findUnfinishedWrites } from '../../store/runs/writes.ts';
import { mayHaveBeenMade } from '../calls/stranded.ts';
import { RunFailure } from '../runs/active-step.ts';

/**
 * Keeps a parent from going on past a write that may or may not have happened, in this run or below it.
 * A write is claimed before it checks that its run is open, so none can appear once the run has ended.
 */
export async function failIfWriteInDoubt({ _id }: RunRecord, context: string): Promise<void> {
  for (const write of await findUnfinishedWrites([_id, ...(await idsOfDescendants(_id))])) {
    if (!(await mayHaveBeenMade(write))) continue;
    throw new RunFailure(
      `${context} The outcome of one of its writes is unknown: see ${write.tool} in the journal of ${write.run}.`,
    );
  }
}
