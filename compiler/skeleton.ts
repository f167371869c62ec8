import type { Plan, Skeleton } from '../schemas/definitions/plan.ts';

export function skeletonOf({ workflow }: Plan): Skeleton {
  return {
    checksResponsibility: workflow.trigger.responsibility !== undefined,
    steps: workflow.steps.map(({ id, kind, name }) => ({ id, kind, name: name ?? id })),
  };
}
