import { de, distinctPhrases, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import { hasEnded } from '../../schemas/runs/run.ts';
import { findBranchesAtStep } from '../branches/below.ts';
import type { StatePorts } from '../ports.ts';
import type { WriteRecord } from '../records.ts';
import { visitKeyOf, type RunState } from '../run-state.ts';
import type { RunStore } from '../run-store.ts';
import { wasCutShort } from '../status.ts';

// What the records of writes tell those who look at them from outside the attempt.

/** It may or may not have taken effect. A repeat that was refused says nothing about the attempt that it repeats. */
export function isInDoubt({ end, repeats }: WriteRecord): boolean {
  return !end || end.state === 'unknown' || (end.state === 'refused' && repeats > 0);
}

export function mayHaveTakenEffect(write: WriteRecord): boolean {
  return write.end?.state === 'done' || isInDoubt(write);
}

/** Its worker may still be about to send it, or be waiting for the answer. */
export function isInFlight({ end, quietAt }: WriteRecord, now: Date): boolean {
  return !end && quietAt > now;
}

/** The writes in doubt of this run and of all runs below it. */
export async function findWritesInDoubt({ tree, writes }: RunStore, run: string): Promise<WriteRecord[]> {
  const unfinished = await writes.findUnfinished([run, ...(await tree.idsOfDescendants([run]))]);
  return unfinished.filter(isInDoubt);
}

/**
 * A write of this run, or of a run below it, that is in flight or that somebody still has to settle.
 * Discarding a run gives up its doubts, so in a cancelled run only a write in flight counts.
 */
export async function findUnsettledWrite(
  { store, clock }: StatePorts,
  { _id, status }: Pick<RunState, '_id' | 'status'>,
): Promise<WriteRecord | undefined> {
  // No run comes to its regular end past a write in doubt.
  if (hasEnded(status) && !wasCutShort({ status })) return undefined;
  const inDoubt = await findWritesInDoubt(store, _id);
  return inDoubt.find((write) => status !== 'cancelled' || isInFlight(write, clock.now()));
}

/** In words, the writes of the visit at which the run stands or has ended. */
export async function describeWritesOfVisit({ writes }: RunStore, run: RunState): Promise<Phrase[]> {
  const begun = (await writes.findUnder(visitKeyOf(run))).filter(mayHaveTakenEffect);
  return distinctPhrases(begun.map(describeEffect));
}

function describeEffect(write: WriteRecord): Phrase {
  return isInDoubt(write)
    ? phrase(`${write.tool} may have taken effect`, `${write.tool} wurde womöglich ausgeführt`)
    : phrase(`${write.tool} took effect`, `${write.tool} wurde ausgeführt`);
}

/** A cancelled step may have written all the same. This is read when asked for, as the write can end after the cancel. */
export async function describeBegunWrites(store: RunStore, run: RunState): Promise<Phrase | undefined> {
  const stopped = [
    run,
    ...(await findBranchesAtStep(store, run)).filter(({ status }) => status !== 'completed'),
  ];
  const notes = distinctPhrases(
    (await Promise.all(stopped.map((each) => describeWritesOfVisit(store, each)))).flat(),
  );
  if (notes.length === 0) return undefined;
  return phrase(
    `The cancelled step had begun to write: ${notes.map(en).join(', ')}. The journal has the values.`,
    `Der abgebrochene Schritt hatte zu schreiben begonnen: ${notes.map(de).join(', ')}. Die Werte stehen im Verlauf des Laufs.`,
  );
}
