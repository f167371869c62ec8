import { visitKeyOf, type RunState } from '../run-state.ts';
import type { RunTree } from '../run-store.ts';
import { fieldsFilledBy } from './join.ts';

interface BranchSource {
  tree: Pick<RunTree, 'findBranches'>;
}

/**
 * The branches of the `parallel` step at which a run stands or has ended. If a branch is itself at such a step, its
 * branches are included, and so on. The list is empty if the run is at any other step.
 */
export async function findBranchesAtStep(store: BranchSource, run: RunState): Promise<RunState[]> {
  const branches = await store.tree.findBranches(visitKeyOf(run));
  const nested = await Promise.all(branches.map((branch) => findBranchesAtStep(store, branch)));
  return [...branches, ...nested.flat()];
}

/** The run's fields, with those that its branches have filled and that no join has stored. */
export async function fieldsSoFar(store: BranchSource, run: RunState): Promise<RunState['fields']> {
  const unjoined = run.status === 'completed' ? [] : await findBranchesAtStep(store, run);
  return { ...run.fields, ...fieldsFilledBy(unjoined) };
}
