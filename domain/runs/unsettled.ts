import { findWritesInDoubt, isInFlight } from '../../engine/interlock/doubts.ts';
import type { WriteRecord } from '../../engine/records.ts';
import { wasCutShort } from '../../engine/status.ts';
import { hasEnded } from '../../schemas/runs/run.ts';
import { runStore } from '../../store/runs/run-store.ts';
import type { RunRecord } from '../../store/runs/runs.ts';
import { Refusal } from '../errors.ts';

type Root = Pick<RunRecord, '_id' | 'status'>;

/**
 * A write of this run, or of a run below it, that is in flight or that somebody still has to settle.
 * Discarding a run gives up its doubts, so in a cancelled run only a write in flight counts.
 */
export async function findUnsettledWrite({ _id, status }: Root): Promise<WriteRecord | undefined> {
  // No run comes to its regular end past a write in doubt.
  if (hasEnded(status) && !wasCutShort({ status })) return undefined;
  const inDoubt = await findWritesInDoubt(runStore, _id);
  return inDoubt.find((write) => status !== 'cancelled' || isInFlight(write, new Date()));
}

/** Deleting the run would delete the only record that the write may have been made. */
export async function requireSettledWrites(run: Root): Promise<void> {
  const write = await findUnsettledWrite(run);
  if (!write) return;
  if (isInFlight(write, new Date())) {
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
