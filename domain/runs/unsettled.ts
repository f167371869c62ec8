import * as doubts from '../../engine/interlock/doubts.ts';
import type { WriteRecord } from '../../engine/records.ts';
import { storedRuns } from '../../store/runs/run-store.ts';
import type { RunRecord } from '../../store/runs/runs.ts';
import { Refusal } from '../errors.ts';

type Root = Pick<RunRecord, '_id' | 'status'>;

export function findUnsettledWrite(run: Root): Promise<WriteRecord | undefined> {
  return doubts.findUnsettledWrite(storedRuns, run);
}

/** Deleting the run would delete the only record that the write may have been made. */
export async function requireSettledWrites(run: Root): Promise<void> {
  const write = await findUnsettledWrite(run);
  if (!write) return;
  if (doubts.isInFlight(write, new Date())) {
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
