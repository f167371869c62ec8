import type { RunRecord } from '../../store/runs/runs.ts';
import { idsOfDescendants } from '../../store/runs/tree.ts';
import { findUnfinishedWrites } from '../../store/runs/writes.ts';
import { isInDoubt } from '../calls/attempts.ts';

/** Whether the run, or one below it, has a write that may or may not have happened. */
export async function holdsWriteInDoubt({ _id }: RunRecord): Promise<boolean> {
  return (await findUnfinishedWrites([_id, ...(await idsOfDescendants(_id))])).some(isInDoubt);
}
