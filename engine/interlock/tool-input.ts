import { withTemplatesAsValues } from '../../compiler/row-filter.ts';
import { namesUsedBy } from '../../compiler/templates/references.ts';
import type { ToolContract } from '../../schemas/definitions/tools.ts';
import { isJsonObject, own, type JsonObject } from '../../schemas/json.ts';
import type { ActiveStep } from '../active-step.ts';
import { originsOfFields } from '../fields.ts';

/** What the definition says about a call, for the checks that can make it wait for approval. */
export interface Authorship {
  /** The inputs that the definition gives. A model has chosen all others. */
  templates: JsonObject;
  allowExternal?: boolean;
}

/** An action's input or an agent's fixed values, each with the outside sources that shaped it. */
export async function renderInput(step: ActiveStep, tool: ToolContract, templates: JsonObject) {
  const values = await step.compute(
    'renderToolInput',
    templates,
    tool.input,
    await step.scope(namesUsedBy(templates)),
  );
  if (tool.name === 'records.find' && isJsonObject(values.where))
    values.where = withTemplatesAsValues(templates.where, values.where);
  const originsOf = (name: string) => originsOfFields(step.run, namesUsedBy(own(templates, name) ?? null));
  return { values, origins: Object.fromEntries(Object.keys(values).map((name) => [name, originsOf(name)])) };
}
