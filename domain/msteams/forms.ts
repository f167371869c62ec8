import { printValue } from '../../compiler/values/text.ts';
import type { Card } from '../../schemas/chat/cards.ts';
import type { FormField } from '../../schemas/definitions/fields.ts';
import { editableItems, itemInputName, takeItemInputs } from '../../schemas/definitions/item-inputs.ts';
import { escapeHidden } from '../../schemas/hidden-text.ts';
import { canonicalJson, own, stringifyJson, type Json, type JsonObject } from '../../schemas/json.ts';
import type { Press } from '../../schemas/msteams/activities.ts';
import type { Translate } from '../../schemas/waits/reader.ts';
import { lines, type Element } from './elements.ts';
import { labelOf, markedOptional } from './values.ts';

const noteForm: Record<string, FormField> = {
  title: { type: 'text', required: true },
  text: { type: 'text', required: true, multiline: true },
};

/** The form of one of Stellwerk's own cards. */
export function formOf({ type, fields = {} }: Card): Record<string, FormField> {
  return type === 'document' || type === 'knowledge' ? noteForm : fields;
}

export const idOf = (name: string) => `field_${name}`;

export function isEditable({ type, items = {} }: FormField): boolean {
  return !['file', 'files', 'json'].includes(type) && Object.values(items).every(isEditable);
}

/** A card cannot grow while it is filled in. So an empty list gets this many blank items, and any other list one. */
const spareItems = 5;

function prefillOf(value: Json | undefined): string {
  if (value === undefined || value === null) return '';
  return escapeHidden(typeof value === 'string' ? value.replaceAll('\r\n', '\n') : stringifyJson(value));
}

/** Undefined for what Teams cannot edit. */
export function inputsFor(
  id: string,
  field: FormField & { maxLength?: number },
  given: Json | undefined,
  t: Translate,
): Element[] | undefined {
  if (!isEditable(field)) return undefined;
  if (field.type !== 'list') return [inputOf(id, field, given, t)];
  const items = editableItems(field, given ?? null);
  if (!items) return undefined;
  const blanks = Array.from({ length: items.length > 0 ? 1 : spareItems }, (): JsonObject => ({}));
  const inputs = [...items, ...blanks].flatMap((item, index) =>
    Object.entries(field.items ?? {}).flatMap(([name, inner]) => [
      ...labelOf(
        `${t('Item', 'Eintrag')} ${index + 1} › ${markedOptional(inner.label ?? name, inner.required)}`,
      ),
      inputOf(itemInputName(id, index, name), inner, own(item, name), t),
    ]),
  );
  const note = t(
    'An item that is left blank is not sent. For more items, use Stellwerk itself.',
    'Leere Einträge werden nicht gesendet. Weitere Einträge können Sie in Stellwerk selbst angeben.',
  );
  return [...inputs, ...lines(note, { isSubtle: true, size: 'Small' })];
}

function inputOf(
  id: string,
  field: FormField & { maxLength?: number },
  given: Json | undefined,
  t: Translate,
): Element {
  const value = prefillOf(given);
  const common = { id, spacing: 'Small' as const, value };
  if (field.mustBeTrue)
    return { type: 'Input.Toggle', title: t('I agree', 'Ich stimme zu'), ...common, value: value || 'false' };
  const choices =
    field.type === 'boolean'
      ? [
          { title: t('Yes', 'Ja'), value: 'true' },
          { title: t('No', 'Nein'), value: 'false' },
        ]
      : field.options?.map((option) => ({ title: option, value: option }));
  // A list would hide a value that is none of its choices.
  if (choices && (value === '' || choices.some((choice) => choice.value === value)))
    return { type: 'Input.ChoiceSet', style: 'compact', choices, ...common };
  const isMultiline = field.multiline === true || value.includes('\n');
  return { type: 'Input.Text', isMultiline, maxLength: field.maxLength, ...common };
}

/** Teams leaves out an input that is empty. */
const typedIn = (inputs: JsonObject, name: string) => printValue(own(inputs, name)).replaceAll('\r\n', '\n');

/** The items in a list's inputs, without the blank ones. A field that is unchanged keeps its value from `shown`. */
export function itemsIn(
  id: string,
  field: FormField,
  data: Press['data'],
  shown: JsonObject[] = [],
): JsonObject[] | null {
  const fields = Object.entries(field.items ?? {});
  const items = takeItemInputs(id, data).items.flatMap(([index, inputs]) => {
    // A consent box that nobody has touched says "false".
    if (
      fields.every(([name, { mustBeTrue }]) =>
        ['', mustBeTrue && 'false'].includes(typedIn(inputs, name).trim()),
      )
    )
      return [];
    const entries = fields.map(([name]) => {
      const [typed, before] = [typedIn(inputs, name), own(shown[index] ?? {}, name) ?? null];
      return [name, typed === prefillOf(before) ? before : typed] as const;
    });
    return [Object.fromEntries(entries)];
  });
  return items.length > 0 ? items : null;
}

/** Only what was changed: the number 1.428 would be ambiguous if it came back as typed text. */
export function editsIn(card: Card, data: Press['data']): JsonObject {
  const edits = Object.entries(formOf(card)).flatMap(([name, field]): [string, Json][] => {
    const before = own(card.input, name) ?? null;
    if (!isEditable(field)) return [];
    if (field.type === 'list') {
      const shown = editableItems(field, before);
      if (!shown) return [];
      const items = itemsIn(idOf(name), field, data, shown);
      return canonicalJson(items ?? []) === canonicalJson(shown) ? [] : [[name, items]];
    }
    const typed = typedIn(data, idOf(name));
    return typed === prefillOf(before) ? [] : [[name, typed]];
  });
  return Object.fromEntries(edits);
}
