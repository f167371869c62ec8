import { namesUsedBy } from '../compiler/templates/references.ts';
import type { ActiveStep } from '../domain/runs/active-step.ts';
import { failRun, finishStep } from '../domain/runs/advance.ts';
import { originsOfFields } from '../domain/runs/fields.ts';
import { stringifyJson } from '../schemas/json.ts';
import type { Move } from '../schemas/runs/execution.ts';

export async function runOutput(step: ActiveStep): Promise<Move> {
  const { value, fail, next } = step.as('output');
  const output = (await step.compute('render', value, await step.scope(namesUsedBy(value)))) ?? null;
  if (fail) return failRun(step, typeof output === 'string' ? output : stringifyJson(output));
  return finishStep(step, {
    next,
    output: { value: output, origins: originsOfFields(step.run, namesUsedBy(value)) },
  });
}
