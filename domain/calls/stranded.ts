import { hasVisitFrom } from '../../store/runs/runs.ts';
import type { WriteRecord } from '../../store/runs/writes.ts';
import { isInDoubt } from './attempts.ts';

/**
 * The claimer had entered the step in memory, and that was never stored or was undone by a crash.
 * Such a claim has not been sent. A repeat stands for an earlier attempt too, and is never stranded.
 */
export async function isStranded({ run, repeats, end, enteredAt }: WriteRecord): Promise<boolean> {
  return repeats === 0 && !end && !!enteredAt && !(await hasVisitFrom(run, enteredAt));
}

/** For those who look at a write from outside its step, where a stranded claim may never be given up. */
export async function mayHaveBeenMade(write: WriteRecord): Promise<boolean> {
  return isInDoubt(write) && !(await isStranded(write));
}
