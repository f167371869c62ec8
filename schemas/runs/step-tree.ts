import type { StepView } from './run.ts';

/** One entry of a run's `steps`. */
export interface StepNode {
  /** Its place in the list. */
  index: number;
  visit: StepView;
  /** For a `parallel` step: the steps of each branch, in the order of `visit.branches`. */
  branches: StepNode[][];
}

/** Puts the steps of each branch under their `parallel` step. If the list lacks that step, they stay at the top. */
export function nestSteps(entries: Iterable<[index: number, visit: StepView]>): StepNode[] {
  const top: StepNode[] = [];
  // By the name of a branch, its list under the latest visit of its `parallel` step.
  const lists = new Map<string | undefined, StepNode[]>();
  for (const [index, visit] of entries) {
    const branches = (visit.branches ?? []).map((name) => {
      const list: StepNode[] = [];
      lists.set(name, list);
      return list;
    });
    (lists.get(visit.branch) ?? top).push({ index, visit, branches });
  }
  return top;
}
