import { findBranchesAtStep } from '../../engine/branches/below.ts';
import { fieldsFilledBy } from '../../engine/branches/join.ts';
import type { Plan } from '../../schemas/definitions/plan.ts';
import { hasEnded } from '../../schemas/runs/run.ts';
import { findBranchTrails, type BranchTrail } from '../../store/runs/branches.ts';
import { runStore } from '../../store/runs/run-store.ts';
import type { RunRecord } from '../../store/runs/runs.ts';

/** What its branches add to the view of a run. */
export interface BranchesView {
  trails: BranchTrail[];
  /** The run's fields, with those that branches have filled and that no join has stored yet. */
  fields: RunRecord['fields'];
  /** The branches that have stopped at an approval, a question or an interruption. */
  waiting: RunRecord[];
  isAbridged: boolean;
}

const shown = {
  abridged: { branches: 100, steps: 100 },
  inFull: { branches: 10_000, steps: 10_000 },
};

function hasBranches({ workflow }: Plan): boolean {
  return workflow.steps.some(({ kind }) => kind === 'parallel');
}

export async function viewBranches(run: RunRecord, plan: Plan, abridge: boolean): Promise<BranchesView> {
  if (!hasBranches(plan)) return { trails: [], fields: run.fields, waiting: [], isAbridged: false };
  const most = abridge ? shown.abridged : shown.inFull;
  const [trails, unjoined] = await Promise.all([
    findBranchTrails(run._id, most),
    run.status === 'completed' ? [] : findBranchesAtStep(runStore, run),
  ]);
  return {
    trails,
    fields: { ...run.fields, ...fieldsFilledBy(unjoined) },
    waiting: hasEnded(run.status) ? [] : unjoined.filter(({ waiting }) => waiting),
    isAbridged:
      trails.length === most.branches || trails.some(({ steps, position }) => steps.length < position),
  };
}
