import { withAncestors, type RunState } from '../../engine/run-state.ts';
import type { Interruption } from '../../schemas/runs/waits.ts';
import type { Purpose } from '../../store/credit/ledgers.ts';
import { ownedBy } from '../../store/database.ts';

/** Who pays, and what happens when they cannot. */
export interface Payer extends Omit<Purpose, 'model' | 'day'> {
  /** Throws. */
  onCapReached: (interruption: Interruption) => Promise<unknown>;
}

export type RunPayer = Omit<Payer, 'onCapReached'>;

/** A run's model calls count against its own budget and those of its ancestors. */
export function payerOf(run: RunState): RunPayer {
  return { ...ownedBy(run), line: withAncestors(run), workflow: run.workflow };
}
