import * as doubts from '../../engine/interlock/doubts.ts';
import type { WriteRecord } from '../../engine/records.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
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
    const message = phrase(
      `A write of ${write.tool} is under way. Wait until it has ended, then try again.`,
      `Ein Schreibzugriff von ${write.tool} ist gerade unterwegs. Warten Sie, bis er beendet ist, und versuchen Sie es dann erneut.`,
    );
    throw new Refusal('conflict', message).coded('write_in_flight');
  }
  const remedy =
    run.status === 'failed'
      ? phrase(
          `Retry ${run._id} to settle that, or discard it.`,
          `Wiederholen Sie den Lauf ${run._id}, um das zu klären, oder verwerfen Sie ihn.`,
        )
      : phrase(
          `Check in the service, then resume ${run._id} with the outcome, or discard it.`,
          `Sehen Sie im Dienst nach, und klären Sie das im Lauf ${run._id}, oder verwerfen Sie ihn.`,
        );
  const message = phrase(
    `It is not known whether a write of ${write.tool} took effect. ${en(remedy)}`,
    `Ob ein Schreibzugriff von ${write.tool} angekommen ist, ist noch offen. ${de(remedy)}`,
  );
  throw new Refusal('conflict', message).coded('write_in_doubt');
}
