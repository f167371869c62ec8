import type { Plan, Skeleton } from '../schemas/definitions/plan.ts';
import type { ToolUse } from '../schemas/definitions/steps.ts';
import type { ToolContract } from '../schemas/definitions/tools.ts';

/** Unless the step says otherwise, a write needs an approval and a read none. */
export function approvalFor(given: ToolUse['approval'], tool?: Pick<ToolContract, 'readOnly'>) {
  return given ?? !tool?.readOnly;
}

export function skeletonOf({ workflow }: Plan): Skeleton {
  return { steps: workflow.steps.map(({ id, kind, name = id }) => ({ id, kind, name })) };
}
