import type { Plan } from '../../schemas/definitions/plan.ts';
import { hasEnded, type ChildView } from '../../schemas/runs/run.ts';
import type { RunRecord } from '../../store/runs/runs.ts';
import { findWaitingBelow, listChildren } from '../../store/runs/tree.ts';

interface Below {
  children: ChildView[];
  /** The runs whose approvals, questions and interruption show on this one. */
  waiting: RunRecord[];
  isAbridged: boolean;
}

export async function viewBelow({ _id, status }: RunRecord, plan: Plan, most: number): Promise<Below> {
  if (!plan.workflows && !plan.chat?.subagents.length)
    return { children: [], waiting: [], isAbridged: false };
  const [children, waiting, interrupted] = await Promise.all([
    listChildren(_id, most + 1),
    hasEnded(status) ? [] : findWaitingBelow(_id, 'waiting', most + 1),
    status === 'interrupted' ? findWaitingBelow(_id, 'interrupted', 1) : [],
  ]);
  return {
    children: children
      .slice(0, most)
      .map(({ _id: id, parent, ...child }) => ({ id, ...child, step: parent?.step ?? '' })),
    waiting: [...waiting.slice(0, most), ...interrupted],
    isAbridged: children.length > most || waiting.length > most,
  };
}
