import type { RunRecord } from '../../store/runs/runs.ts';
import { findWritesUnder } from '../../store/runs/writes.ts';
import { visitKeyOf } from '../runs/active-step.ts';
import { mayHaveBeenMade } from './stranded.ts';

/** Those of the step at which the run ended, in words. */
export async function begunWrites(run: RunRecord): Promise<string[]> {
  const notes = new Set<string>();
  for (const write of await findWritesUnder(visitKeyOf(run))) {
    if (write.end?.state === 'done') notes.add(`${write.tool} took effect`);
    else if (await mayHaveBeenMade(write)) notes.add(`${write.tool} may have taken effect`);
  }
  return [...notes];
}

/** A cancelled step may have written all the same. Read when asked, as the write can end after the cancel. */
export async function describeBegunWrites(run: RunRecord): Promise<string | undefined> {
  const notes = await begunWrites(run);
  if (notes.length === 0) return undefined;
  return `The cancelled step had begun to write: ${notes.join(', ')}. The journal has the values.`;
}
