import { propertyNames, takesOtherProperties } from '../../../compiler/json-schema/navigate.ts';
import {
  schemaOfFields,
  schemaWithoutFixed,
  withoutFixed,
} from '../../../compiler/json-schema/parameters.ts';
import { isEmpty } from '../../../compiler/rules.ts';
import { namesUsedBy } from '../../../compiler/templates/references.ts';
import { fieldsOfTrigger } from '../../../schemas/definitions/triggers.ts';
import { own, type JsonObject } from '../../../schemas/json.ts';
import { de, en, phrase, type Phrase } from '../../../schemas/phrase.ts';
import { describeProblems, formatPath } from '../../../schemas/problems.ts';
import type { ActiveStep } from '../../active-step.ts';
import { withTraces } from '../../children/call-input.ts';
import { readChildInput, type ChildInput } from '../../children/launch.ts';
import { extract } from '../../evidence/extract.ts';
import { StepFailure } from '../../failures.ts';
import { originsOfFields } from '../../fields.ts';
import type { Choice } from './workflow-use.ts';

/** What the model may choose of a workflow's input. */
export function inputSchemaOf({ use, called }: Choice): JsonObject {
  const fields = fieldsOfTrigger(called.plan.workflow.trigger);
  const required = Object.entries(fields).flatMap(([name, field]) => (field.required ? name : []));
  return schemaWithoutFixed(use.inputSchema ?? { ...schemaOfFields(fields), required }, use.fixed);
}

/** The names of the model's values that reach the child. Each must be a field of its trigger, and offered by the schema. */
function namesPassedOn(schema: JsonObject, { plan }: Choice['called']): string[] {
  const fields = Object.keys(fieldsOfTrigger(plan.workflow.trigger));
  const offered = takesOtherProperties(schema) ? fields : propertyNames(schema, schema);
  return fields.filter((name) => offered.includes(name));
}

/** Joins the model's values with the fixed ones. A problem is the model's to mend. */
export async function inputFor(
  step: ActiveStep,
  choice: Choice,
  proposed: JsonObject,
  seen: string[],
): Promise<ChildInput | { problem: Phrase }> {
  const { use, called } = choice;
  const fixed = (await step.render(use.fixed)) as JsonObject;
  const [blank] = Object.entries(fixed).find(([, value]) => isEmpty(value)) ?? [];
  if (blank !== undefined)
    throw new StepFailure(
      phrase(
        `The fixed value "${blank}" of "${use.workflow}" is empty.`,
        `Der feste Wert „${blank}“ von „${use.workflow}“ ist leer.`,
      ),
    );

  let chosen = withoutFixed(proposed, use.fixed);
  if (use.inputSchema) {
    const checked = await step.compute('checkToolInput', inputSchemaOf(choice), chosen);
    if (!checked.ok)
      return {
        problem: phrase(
          `the input does not fit: ${en(describeProblems(checked.problems))}`,
          `Die Eingabe passt nicht: ${de(describeProblems(checked.problems))}`,
        ),
      };
    const passed = namesPassedOn(use.inputSchema, called);
    chosen = Object.fromEntries(Object.entries(checked.value).filter(([name]) => passed.includes(name)));
  }
  const originsOf = (name: string) => {
    const template = own(use.fixed, name);
    return template === undefined ? seen : originsOfFields(step.run, namesUsedBy(template));
  };
  const input = await readChildInput(step, called, { ...chosen, ...fixed }, originsOf);
  if (!('problems' in input)) return input;
  // The model neither knows the fixed values nor can mend them.
  const fixedPaths = Object.keys(use.fixed).map((name) => formatPath(['input', name]));
  const ofFixed = input.problems.filter(({ path }) => fixedPaths.includes(path));
  if (ofFixed.length)
    throw new StepFailure(
      phrase(
        `A fixed value does not fit "${use.workflow}": ${en(describeProblems(ofFixed))}.`,
        `Ein fester Wert passt nicht zu „${use.workflow}“: ${de(describeProblems(ofFixed))}.`,
      ),
    );
  return { problem: describeProblems(input.problems) };
}

/** Gives the child's fields their evidence. This searches files, so it is done only for a child that is really started. */
export async function tracedInput(
  step: ActiveStep,
  { use, called }: Choice,
  input: ChildInput,
): Promise<ChildInput> {
  const chosen = Object.entries(input.fields).flatMap(([name, field]) =>
    'value' in field && !Object.hasOwn(use.fixed, name) ? [[name, field.value] as const] : [],
  );
  const declared = fieldsOfTrigger(called.plan.workflow.trigger);
  const ofChosen = await extract(step, Object.fromEntries(chosen), declared);
  return withTraces(step, input, use.fixed, await step.fields(namesUsedBy(use.fixed)), ofChosen);
}
