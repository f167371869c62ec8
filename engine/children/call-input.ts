import { readFromOf, tracedBy, traceThrough } from '../../compiler/evidence/trace.ts';
import { namesUsedBy } from '../../compiler/templates/references.ts';
import { isJsonObject, own, type Json, type JsonObject } from '../../schemas/json.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import { describeProblems } from '../../schemas/problems.ts';
import { filesOf, partOf, type Extraction } from '../../schemas/runs/evidence.ts';
import type { Fields } from '../../schemas/runs/fields.ts';
import type { ActiveStep } from '../active-step.ts';
import { traceOf, usesTracedField } from '../evidence/inputs.ts';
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
  const isListTraced = each !== undefined && usesTracedField(step, each);
  const { trace: ofList } = isListTraced ? await traceOf(step, each, await step.render(each)) : {};
  return async (item?: Json, index = -1): Promise<ChildInput> => {
    const values = await step.compute(
      'render',
      templates,
      item === undefined ? scope : { ...scope, extra: { ...scope.extra, item } },
    );
    if (!isJsonObject(values))
      throw new StepFailure(
        phrase(
          `"input" must give an object with the fields of "${workflow}".`,
          `„input“ muss ein Objekt mit den Feldern von „${workflow}“ ergeben.`,
        ),
      );
    const input = await readChildInput(step, called, values, originsOf);
    if ('problems' in input) {
      throw new StepFailure(
        phrase(
          `The input does not fit "${workflow}": ${en(describeProblems(input.problems))}.`,
          `Die Eingabe passt nicht zu „${workflow}“: ${de(describeProblems(input.problems))}.`,
        ),
      );
    }
    const ofItem = tracedBy(partOf(index, ofList?.extractions), ofList?.readFrom);
    const sources =
      item === undefined ? scope.fields : { ...scope.fields, item: { value: item, origins: [], ...ofItem } };
    return withTraces(step, input, templates, sources);
  };
}

/**
 * The child also gets the files that the traces name, so that its approvals can show them.
 * @param ofChosen For the values that a model has chosen.
 */
export function withTraces(
  { run }: ActiveStep,
  input: ChildInput,
  templates: string | JsonObject,
  sources: Fields,
  ofChosen: Extraction[] = [],
): ChildInput {
  const filled = Object.entries(input.fields).flatMap(([name, field]) =>
    'value' in field ? [[name, field] as const] : [],
  );
  const values = Object.fromEntries(filled.map(([name, { value }]) => [name, value]));
  const { extractions = [], readFrom } = traceThrough(templates, values, sources).trace ?? {};
  const { trace } = tracedBy([...extractions, ...ofChosen], readFrom);
  if (!trace) return input;
  const fields = { ...input.fields };
  for (const [name, field] of filled) {
    const template = typeof templates === 'string' ? templates : (own(templates, name) ?? null);
    fields[name] = { ...field, ...tracedBy(partOf(name, trace.extractions), readFromOf(template, sources)) };
  }
  const ids = new Set([...input.files.map(({ id }) => id), ...filesOf(trace.extractions), ...trace.readFrom]);
  return { ...input, fields, files: run.files.filter(({ id }) => ids.has(id)) };
}
