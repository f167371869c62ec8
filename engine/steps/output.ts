import { namesUsedBy } from '../../compiler/templates/references.ts';
import { textOrJson } from '../../schemas/json.ts';
import { verbatim } from '../../schemas/phrase.ts';
import type { ActiveStep } from '../active-step.ts';
import { traceOf } from '../evidence/inputs.ts';
import { originsOfFields } from '../fields.ts';
import type { Done, Fail } from '../results.ts';

export async function runOutput(step: ActiveStep): Promise<Done | Fail> {
  const { value: template, fail, next } = step.as('output');
  const value = (await step.render(template)) ?? null;
  if (fail)
    return {
      type: 'fail',
      message: verbatim(textOrJson(value)),
      stopsRun: true,
    };
  const origins = originsOfFields(step.run, namesUsedBy(template));
  return { type: 'done', next, output: { value, origins, ...(await traceOf(step, template, value)) } };
}
