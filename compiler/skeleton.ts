import type { Plan, Skeleton } from '../schemas/definitions/plan.ts';
import type { Step, ToolUse } from '../schemas/definitions/steps.ts';
import type { ToolContract } from '../schemas/definitions/tools.ts';
import { own } from '../schemas/json.ts';

/** Unless the step says otherwise, a write needs an approval and a read none. */
export function approvalFor(given: ToolUse['approval'], tool?: Pick<ToolContract, 'readOnly'>) {
  return given ?? !tool?.readOnly;
}

function isPlain(step: Step | undefined, tools: Plan['tools']): boolean {
  if (step?.kind === 'action') return !approvalFor(step.approval, own(tools, step.tool));
  return step?.kind === 'condition' || step?.kind === 'set' || step?.kind === 'output';
}

/** Whether the step asks no person, model or other run, and waits for no time. */
export function isPlainStep({ workflow, tools }: Plan, id: string | null): boolean {
  return isPlain(
    workflow.steps.find((step) => step.id === id),
    tools,
  );
}

/** A condition with one way on is a filter: that step follows, or the run ends. */
function soleNextOf(step: Step): string | undefined {
  if (step.kind !== 'condition') return 'next' in step ? step.next : undefined;
  const ways = new Set([...step.rules.map(({ next }) => next), step.otherwise]);
  ways.delete(undefined);
  return ways.size === 1 ? [...ways][0] : undefined;
}

export function skeletonOf({ workflow, tools }: Plan): Skeleton {
  const plain = new Set(workflow.steps.filter((step) => isPlain(step, tools)).map(({ id }) => id));
  return {
    steps: workflow.steps.map((step) => {
      const { id, kind, name = id } = step;
      const next = soleNextOf(step);
      return {
        id,
        kind,
        name,
        ...(next !== undefined && plain.has(id) && plain.has(next) && { plainNext: next }),
      };
    }),
  };
}
