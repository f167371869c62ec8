import { childSchema } from '../../compiler/json-schema/navigate.ts';
import { fold } from '../../compiler/values/text.ts';
import type { Workflow } from '../../schemas/definitions/workflow.ts';
import { isJsonObject, own, type Json, type JsonObject } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { inWords, labelKeyOf } from '../../schemas/waits/names.ts';
import { declaredFieldsOf } from '../declared-fields.ts';

// Those who are asked may not read the workflow, and know its values by their labels.

type Labelled = [key: string, label: string];

export const unlessEmpty = (labels: Record<string, string>) =>
  Object.keys(labels).length > 0 ? labels : undefined;

/** The label of a field that stands at `path`, and those of the fields of its items. */
function labelsOfField(workflow: Workflow, name: string, path: string[]): Labelled[] {
  const declared = declaredFieldsOf(workflow).flatMap((fields) => own(fields, name) ?? []);
  const label = declared.find((field) => field.label)?.label;
  const items = Object.entries(declared.find((field) => field.items)?.items ?? {});
  return [
    ...(label ? [[labelKeyOf(path), label] satisfies Labelled] : []),
    ...items.flatMap(([key, item]): Labelled[] =>
      item.label ? [[labelKeyOf([...path, key]), item.label]] : [],
    ),
  ];
}

export function labelsOfFields(workflow: Workflow, names: string[]): Record<string, string> {
  return Object.fromEntries(names.flatMap((name) => labelsOfField(workflow, name, [name])));
}

/** Anything more, such as a filter that adds tax, could make it something else than the label says. */
const wholeField = /^\{\{\s*(\w+)\s*(?:\|\s*default:\s*nil\s*)?\}\}$/;

/** Under another name, it also says where it goes. Otherwise a net amount that is sent as `gross` would look right. */
function labelsOfCopy(workflow: Workflow, field: string, path: string[]): Labelled[] {
  const target = inWords(path.at(-1) ?? '');
  const isNamedAlike = (label: string) => [inWords(field), label].some((name) => fold(name) === fold(target));
  return labelsOfField(workflow, field, path).map(([key, label]) => [
    key,
    key !== labelKeyOf(path) || isNamedAlike(label) ? label : `${label} → ${target}`,
  ]);
}

/** A value has the `title` from its tool's schema, or else the label of the field that it is a copy of. */
export function labelsOfInput(
  workflow: Workflow,
  { input, templates, schema }: { input: JsonObject; templates: JsonObject; schema: JsonObject },
): Record<string, string> {
  const within = (
    values: JsonObject,
    given: Json | undefined,
    holder: Json | undefined,
    above: string[],
  ): Labelled[] =>
    Object.entries(values).flatMap(([key, value]) => {
      const path = [...above, key];
      const template = isJsonObject(given) ? own(given, key) : undefined;
      const part = childSchema(holder, key, schema);
      const field = typeof template === 'string' ? wholeField.exec(template)?.[1] : undefined;
      const title = isJsonObject(part) && typeof part.title === 'string' ? part.title : '';
      return [
        ...(field ? labelsOfCopy(workflow, field, path) : []),
        ...(title ? [[labelKeyOf(path), title.slice(0, limits.titleCharacters)] satisfies Labelled] : []),
        ...(isJsonObject(value) ? within(value, template, part, path) : []),
      ];
    });
  return Object.fromEntries(within(input, templates, schema, []));
}
