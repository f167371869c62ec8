import { undoableIn } from '../../compiler/undo.ts';
import type { Plan, Skeleton } from '../../schemas/definitions/plan.ts';
import type { ActionStep } from '../../schemas/definitions/steps.ts';
import { limits } from '../../schemas/limits.ts';
import type { RunState } from '../run-state.ts';
import type { RunStore } from '../run-store.ts';
import { policyOfUndo } from './approval.ts';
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

function actionOf({ workflow }: Plan, takesBack: TakenBack): ActionStep {
  const { plan, step, tool, name } = takesBack;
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
    approval: policyOfUndo(undoable, takesBack, workflow.locale),
    allowExternal: undoable.undo.allowExternal,
    fills: {},
    next: undoStepId,
    onFailure: 'fail',
    maxVisits: limits.writesPerUndo,
  };
}
