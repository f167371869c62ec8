import { visitKeyOf, type RunState } from '../run-state.ts';
import type { RunStore } from '../run-store.ts';

/**
 * The branches of the visit at which a run stands or has ended, then those of the visits at which these stand, and so on.
 * There are none unless the run is at a `parallel` step.
 */
export async function findBranchesAtStep(store: RunStore, run: RunState): Promise<RunState[]> {
  const branches = await store.tree.findBranches(visitKeyOf(run));
  const nested = await Promise.all(branches.map((branch) => findBranchesAtStep(store, branch)));
  return [...branches, ...nested.flat()];
}
