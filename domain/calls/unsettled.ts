import type { RunRecord } from '../../store/runs/runs.ts';
import { idsOfDescendants } from '../../store/runs/tree.ts';
import { findUnfinishedWrites, type WriteRecord } from '../../store/runs/writes.ts';
import { Refusal } from '../errors.ts';
import { mayHaveBeenMade } from './stranded.ts';

type Root = Pick<RunRecord, '_id' | 'status'>;

export const isInFlight = ({ end, quietAt }: WriteRecord) => !end && quietAt > new Date();

/**
 * A write of this run, or of a run below it, that is in flight or that somebody still has to settle.
 * Discarding a run gives up its doubts, so in a cancelled run only a write in flight counts.
 */
export async function findUnsettledWrite({ _id, status }: Root): Promise<WriteRecord | undefined> {
  // No run comes to its regular end past a write in doubt.
  if (status === 'completed' || status === 'rejected' || status === 'skipped') return undefined;
  for (const write of await findUnfinishedWrites([_id, ...(await idsOfDescendants(_id))])) {
    if ((status !== 'cancelled' || isInFlight(write)) && (await mayHaveBeenMade(write))) return write;
  }
  return undefined;
}

/** Deleting the run would delete the only record that the write may have been made. */
export async function requireSettledWrites(run: Root): Promise<void> {
  const write = await findUnsettledWrite(run);
  if (!write) return;
  if (isInFlight(write)) {
    const message = `A write of ${write.tool} is under way. Wait until it has ended, then try again.`;
    throw new Refusal('conflict', message).coded('write_in_flight');
  }
  const remedy =
    run.status === 'failed'
      ? `Retry ${run._id} to settle that, or discard it.`
      : `Check in the service, then resume ${run._id} with the outcome, or discard it.`;
  const message = `It is not known whether a write of ${write.tool} took effect. ${remedy}`;
  throw new Refusal('conflict', message).coded('write_in_doubt');
}
