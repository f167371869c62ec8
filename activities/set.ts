import { namesUsedBy } from '../compiler/templates/references.ts';
import type { ActiveStep } from '../domain/runs/active-step.ts';
import { finishStep } from '../domain/runs/advance.ts';
import { originsOfFields } from '../domain/runs/fields.ts';
import type { Move } from '../schemas/runs/execution.ts';
import type { Fields } from '../schemas/runs/fields.ts';

/** Every template sees the fields as they were before the step. */
export async function runSet(step: ActiveStep): Promise<Move> {
  const { fills: templates, next } = step.as('set');
  const scope = await step.scope(namesUsedBy(templates));
  const fills: Fields = {};
  for (const [name, template] of Object.entries(templates)) {
    const filled = await step.compute('renderFill', template, scope);
    fills[name] =
      'value' in filled ? { ...filled, origins: originsOfFields(step.run, namesUsedBy(template)) } : filled;
  }
  return finishStep(step, { next, fills });
}
