import { withTemplatesAsValues } from '../../compiler/row-filter.ts';
import { namesUsedBy } from '../../compiler/templates/references.ts';
import { printValue } from '../../compiler/values/text.ts';
import type { ToolContract } from '../../schemas/definitions/tools.ts';
import { isJsonObject, own, type JsonObject } from '../../schemas/json.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import { describeProblems } from '../../schemas/problems.ts';
import { makesFile } from '../../schemas/written-files.ts';
import type { ActiveStep } from '../active-step.ts';
import { StepFailure } from '../failures.ts';
import { originsOfFields } from '../fields.ts';

/** As much of a step as it takes to work out its input. */
export type Renderer = Pick<ActiveStep, 'run' | 'scope' | 'compute'>;

/** What the definition says about a call, for the checks that can make it wait for approval. */
export interface Authorship {
  /** The inputs that the definition gives. A model has chosen all others. */
  templates: JsonObject;
  allowExternal?: boolean;
}

/**
 * An action's input or an agent's fixed values, each with the outside sources that shaped it.
 * @param chosen What a model has given for the other inputs.
 */
export async function renderInput(
  step: Renderer,
  tool: ToolContract,
  templates: JsonObject,
  chosen: JsonObject = {},
) {
  const scope = await step.scope(namesUsedBy(templates));
  const { text, ...others } = templates;
  // How the text of a file is escaped depends on the file's name, so it is rendered last.
  const isFileText = makesFile(tool) && typeof text === 'string';
  const values = await step.compute('renderToolInput', isFileText ? others : templates, tool.input, scope);
  if (isFileText) {
    const rendered = await step.compute(
      'renderFileText',
      text,
      printValue(values.name ?? chosen.name),
      scope,
    );
    if (rendered !== undefined) values.text = rendered;
  }
  if (tool.name === 'records.find' && isJsonObject(values.where))
    values.where = withTemplatesAsValues(templates.where, values.where);
  const originsOf = (name: string) => originsOfFields(step.run, namesUsedBy(own(templates, name) ?? null));
  return { values, origins: Object.fromEntries(Object.keys(values).map((name) => [name, originsOf(name)])) };
}

/** An action's values as its tool takes them. If they do not fit, the step fails. */
export async function checkedInput(
  step: Renderer,
  tool: ToolContract,
  values: JsonObject,
): Promise<JsonObject> {
  const checked = await step.compute('checkToolInput', tool.input, values);
  if (!checked.ok)
    throw new StepFailure(
      phrase(
        `The input does not fit ${tool.name}: ${en(describeProblems(checked.problems))}.`,
        `Die Eingabe passt nicht zu ${tool.name}: ${de(describeProblems(checked.problems))}.`,
      ),
    );
  return checked.value;
}
