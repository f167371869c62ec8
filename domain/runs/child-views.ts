import { visibleIdOf } from '../../engine/run-state.ts';
import type { Plan } from '../../schemas/definitions/plan.ts';
import { hasEnded, type ChildView } from '../../schemas/runs/run.ts';
import type { RunRecord } from '../../store/runs/runs.ts';
import { findWaitingBelow, listChildren } from '../../store/runs/tree.ts';
import type { BranchesView } from './branch-views.ts';

interface Below {
  children: ChildView[];
  /** The called runs whose approvals, questions and interruption show on this one. */
  waiting: RunRecord[];
  isAbridged: boolean;
}

export async function viewBelow(
  { _id, status }: RunRecord,
  plan: Plan,
  branches: BranchesView,
  most: number,
): Promise<Below> {
  if (!plan.workflows && !plan.chat?.subagents.length)
    return { children: [], waiting: [], isAbridged: false };
  // A run goes on working while one of its branches is interrupted.
  const mayBeInterrupted = status === 'interrupted' || (!hasEnded(status) && branches.trails.length > 0);
  const [children, waiting, interrupted] = await Promise.all([
    listChildren([_id, ...branches.trails.map((branch) => branch._id)], most + 1),
    hasEnded(status) ? [] : findWaitingBelow(_id, 'waiting', most + 1),
    mayBeInterrupted ? findWaitingBelow(_id, 'interrupted', 1) : [],
  ]);
  return {
    children: children
      .slice(0, most)
      .map(({ _id: id, parent, ...child }) => ({ id, ...child, step: parent?.step ?? '' })),
    waiting: [...waiting.slice(0, most), ...interrupted].filter((run) => visibleIdOf(run) !== _id),
    isAbridged: children.length > most || waiting.length > most,
  };
}
