import { namesUsedBy } from '../../compiler/templates/references.ts';
import { isJsonObject, own, type Json } from '../../schemas/json.ts';
import { describeProblems } from '../../schemas/problems.ts';
import type { ActiveStep } from '../active-step.ts';
import { StepFailure } from '../failures.ts';
import { originsOfFields } from '../fields.ts';
import { readChildInput, type CalledWorkflow, type ChildInput } from './launch.ts';

/** Renders the templates that do not use `item`, so that a fault in one fails the step once, and not every item. */
export async function checkSharedInput(step: ActiveStep): Promise<void> {
  const { input } = step.as('call');
  const templates = typeof input === 'string' ? [input] : Object.values(input);
  const shared = templates.filter((template) => !namesUsedBy(template).includes('item'));
  await step.render(shared);
}

/** Gives the function that makes a child's input, for the one call or for an item. */
export async function inputMaker(step: ActiveStep, called: CalledWorkflow) {
  const { input: templates, each, workflow } = step.as('call');
  const scope = await step.scope(namesUsedBy(templates));
  const originsOf = (field: string) => {
    const names = namesUsedBy(typeof templates === 'string' ? templates : (own(templates, field) ?? null));
    return originsOfFields(
      step.run,
      each !== undefined && names.includes('item') ? [...names, ...namesUsedBy(each)] : names,
    );
  };
  return async (item?: Json): Promise<ChildInput> => {
    const values = await step.compute(
      'render',
      templates,
      item === undefined ? scope : { ...scope, extra: { ...scope.extra, item } },
    );
    if (!isJsonObject(values))
      throw new StepFailure(`"input" must give an object with the fields of "${workflow}".`);
    const input = await readChildInput(step, called, values, originsOf);
    if ('problems' in input) {
      throw new StepFailure(`The input does not fit "${workflow}": ${describeProblems(input.problems)}.`);
    }
    return input;
  };
}
