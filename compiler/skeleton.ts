import type { Plan, Skeleton } from '../schemas/definitions/plan.ts';
import type { Step } from '../schemas/definitions/steps.ts';
import { own } from '../schemas/json.ts';

function isPlain(step: Step | undefined, tools: Plan['tools']): boolean {
  if (step?.kind === 'action') return !(step.approval ?? !own(tools, step.tool)?.readOnly);
  return step?.kind === 'condition' || step?.kind === 'set' || step?.kind === 'output';
}

/** Whether the step asks no person, model or other run, and waits for no time. */
export function isPlainStep({ workflow, tools }: Plan, id: string | null): boolean {
  return isPlain(
    workflow.steps.find((step) => step.id === id),
    tools,
  );
}

export function skeletonOf({ workflow, tools }: Plan): Skeleton {
  const plain = new Set(workflow.steps.filter((step) => isPlain(step, tools)).map(({ id }) => id));
  return {
    steps: workflow.steps.map((step) => {
      const { id, kind, name = id } = step;
      const next = 'next' in step ? step.next : undefined;
      return {
        id,
        kind,
        name,
        ...(next !== undefined && plain.has(id) && plain.has(next) && { plainNext: next }),
      };
    }),
  };
}
