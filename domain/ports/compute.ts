import { ValueError } from '../../compiler/errors.ts';
import type { ArgumentsFor, Computation, ResultFor } from '../../engine/computations.ts';
import type { RunState } from '../../engine/run-state.ts';
import { computeWithin, TooMuchWork } from '../computation/compute.ts';
import type { Patience } from '../computation/turns.ts';

/** Runs a step's computation. It throws `TooMany` if its turn does not come within `patience`. */
export async function computeForRun<N extends Computation>(
  patience: Patience,
  { workspace }: RunState,
  name: N,
  args: ArgumentsFor<N>,
): Promise<ResultFor<N>> {
  try {
    return await computeWithin(patience, workspace, name, args);
  } catch (error) {
    throw error instanceof TooMuchWork ? new ValueError(error.phrase) : error;
  }
}
