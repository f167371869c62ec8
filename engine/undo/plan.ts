import { namesUsedBy } from '../../compiler/templates/references.ts';
import { approvalOfUndo, undoableIn, type Undoable } from '../../compiler/undo.ts';
import type { Plan, Skeleton } from '../../schemas/definitions/plan.ts';
import type { ActionStep } from '../../schemas/definitions/steps.ts';
import { limits } from '../../schemas/limits.ts';
import type { RunState } from '../run-state.ts';
import type { RunStore } from '../run-store.ts';
import { undoStepId, type TakenBack } from './state.ts';

/** All that Temporal knows of any undo run. */
export const skeletonOfUndo: Skeleton = { steps: [{ id: undoStepId, kind: 'action', name: 'Undo' }] };

/**
 * The plan in which the run's current step and its tool are found. For an undo run, that is the plan which made the write,
 * with the write's `undo` added as an action. So an undo is approved, sent and recovered exactly as any action is.
 */
export async function planAtWork(
  store: Pick<RunStore, 'loadPlan'>,
  { plan: ownPlan, current: { takesBack } }: Pick<RunState, 'plan' | 'current'>,
): Promise<Plan> {
  const plan = await store.loadPlan(takesBack?.plan ?? ownPlan);
  if (!takesBack) return plan;
  const steps = [...plan.workflow.steps, actionOf(plan, takesBack)];
  return { ...plan, workflow: { ...plan.workflow, steps } };
}

function actionOf({ workflow }: Plan, { plan, step, tool, name }: TakenBack): ActionStep {
  const undoable = undoableIn(
    workflow.steps.find(({ id }) => id === step),
    tool,
  );
  if (!undoable) throw new Error(`The plan ${plan} has no undo for ${tool} in "${step}".`);
  return {
    id: undoStepId,
    kind: 'action',
    name,
    tool: undoable.undo.tool,
    input: undoable.undo.input ?? {},
    approval: policyOf(undoable, workflow.locale),
    allowExternal: undoable.undo.allowExternal,
    fills: {},
    next: undoStepId,
    onFailure: 'fail',
    maxVisits: limits.writesPerUndo,
  };
}

function policyOf(undoable: Undoable, locale: string): ActionStep['approval'] {
  const approval = approvalOfUndo(undoable);
  if (typeof approval !== 'object') return approval;
  const isInherited = undoable.undo.approval === undefined;
  const { title, count = null, approvers = null, editable } = approval;
  // Who approves is worked out from the write. An edit could turn the undo against another, for which others would be asked.
  const isLocked = namesUsedBy([count, approvers]).length > 0 && (isInherited || !editable);
  return {
    ...approval,
    // Under the title of its write, an approver would take the undo for that write.
    title: title !== undefined && isInherited ? asUndo(title, locale) : title,
    editable: isLocked ? [] : editable,
  };
}

/** The names and titles of a workflow are in its own language, which its `locale` tells best. */
export function asUndo(name: string, locale: string): string {
  return `${/^de\b/i.test(locale) ? 'Rücknahme' : 'Undo'}: ${name}`;
}
