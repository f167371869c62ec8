import { formsOf, typesOf } from '../../../../../compiler/json-schema/navigate.ts';
import { listOf, textOf } from '../../../../../compiler/outline/loose.ts';
import type { Json, JsonObject } from '../../../../../schemas/json.ts';
import { t } from '../../../../ui/language.ts';
import { numberOrText } from './inputs.tsx';
import { asText } from './spot.ts';

export const shapeNames = {
  string: t('Text', 'Text'),
  number: t('Number', 'Zahl'),
  boolean: t('Yes or no', 'Ja oder Nein'),
  array: t('List', 'Liste'),
  object: t('Object', 'Objekt'),
  null: t('Empty', 'Leer'),
};
export type Shape = keyof typeof shapeNames;
const allShapes = Object.keys(shapeNames) as Shape[];

export function shapeOf(value: Json): Shape {
  if (value === null) return 'null';
  if (Array.isArray(value)) return 'array';
  return typeof value === 'bigint' ? 'number' : (typeof value as Shape);
}

/** What a JSON Schema says that a form can use. */
export function readSchema(schema: Json | undefined, root: JsonObject) {
  const forms = formsOf(schema, root);
  const types = typesOf(schema, root).map((type) => (type === 'integer' ? 'number' : type));
  const named = allShapes.filter((shape) => shape !== 'null' && types.includes(shape));
  const isOpen = forms.some(
    (form) => form.type !== undefined && form.type !== 'null' && !form.enum && form.const === undefined,
  );
  return {
    shapes: named.length ? named : allShapes,
    options: isOpen
      ? []
      : forms.flatMap((form) => (form.const === undefined ? listOf(form.enum) : [form.const])),
    optionLabels: new Map(
      forms.flatMap((form) =>
        listOf(form.enum).map((option, index) => [option, textOf(listOf(form.enumNames)[index])] as const),
      ),
    ),
    required: forms.flatMap((form) => listOf(form.required)),
    title: forms.map((form) => textOf(form.title)).find(Boolean),
    description: forms.map((form) => textOf(form.description)).find(Boolean),
    fallback: asText(forms.find((form) => form.default !== undefined)?.default),
  };
}

const lettersOf = (text: string) => text.toLowerCase().replace(/[\s_-]/g, '');

/** The key stays in sight, since problems and the YAML name it. */
export function labelOfProperty(name: string, title: string | undefined): string {
  return title && lettersOf(title) !== lettersOf(name) ? `${title} (${name})` : name;
}

/** Keeps as much of the value as the other shape can hold. */
export function reshaped(value: Json | undefined, shape: Shape): Json {
  const text = typeof value === 'object' ? '' : asText(value);
  const first = Array.isArray(value) ? asText(value[0]) : text;
  const byShape = {
    string: first,
    number: numberOrText(first),
    boolean: text === 'true',
    array: text ? [value ?? text] : [],
    object: {},
    null: null,
  };
  return byShape[shape];
}
