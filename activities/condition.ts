import { namesTestedBy } from '../compiler/rules.ts';
import type { ActiveStep } from '../domain/runs/active-step.ts';
import { finishStep } from '../domain/runs/advance.ts';
import type { Move } from '../schemas/runs/execution.ts';

export async function runCondition(step: ActiveStep): Promise<Move> {
  const condition = step.as('condition');
  const scope = await step.scope(condition.rules.flatMap(namesTestedBy));
  return finishStep(step, { next: await step.compute('choosePath', condition, scope) });
}
