import type { Plan, Skeleton } from '../schemas/definitions/plan.ts';

export function skeletonOf({ workflow }: Plan): Skeleton {
  return {
    steps: workflow.steps.map(({ id, kind, name }) => ({ id, kind, name: name ?? id })),
  };
}
