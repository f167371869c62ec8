import type { Card } from '../../schemas/chat/cards.ts';
import type { FormField } from '../../schemas/definitions/fields.ts';
import { escapeHidden } from '../../schemas/hidden-text.ts';
import { own, stringifyJson, type Json, type JsonObject } from '../../schemas/json.ts';
import type { Press } from '../../schemas/msteams/activities.ts';
import type { Element } from './elements.ts';

const noteForm: Record<string, FormField> = {
  title: { type: 'text', required: true },
  text: { type: 'text', required: true, multiline: true },
};

/** The form of one of Stellwerk's own cards. */
export function formOf({ type, fields = {} }: Card): Record<string, FormField> {
  return type === 'document' || type === 'knowledge' ? noteForm : fields;
}

export const idOf = (name: string) => `field_${name}`;
export const isEditable = ({ type }: FormField) => !['file', 'files', 'json'].includes(type);

function prefillOf(value: Json | undefined): string {
  if (value === undefined || value === null) return '';
  return escapeHidden(typeof value === 'string' ? value.replaceAll('\r\n', '\n') : stringifyJson(value));
}

/** Undefined for what Teams cannot edit. */
export function inputOf(
  id: string,
  field: FormField & { maxLength?: number },
  given?: Json,
): Element | undefined {
  if (!isEditable(field)) return undefined;
  const value = prefillOf(given);
  const common = { id, spacing: 'Small' as const, value };
  if (field.mustBeTrue) return { type: 'Input.Toggle', title: 'I agree', ...common, value: value || 'false' };
  const choices =
    field.type === 'boolean'
      ? [
          { title: 'Yes', value: 'true' },
          { title: 'No', value: 'false' },
        ]
      : field.options?.map((option) => ({ title: option, value: option }));
  // A list would hide a value that is none of its choices.
  if (choices && (value === '' || choices.some((choice) => choice.value === value)))
    return { type: 'Input.ChoiceSet', style: 'compact', choices, ...common };
  const isMultiline = field.multiline === true || value.includes('\n');
  return { type: 'Input.Text', isMultiline, maxLength: field.maxLength, ...common };
}

/** Only what was changed: the number 1.428 would be ambiguous if it came back as typed text. */
export function editsIn(card: Card, data: Press['data']): JsonObject {
  return Object.fromEntries(
    Object.entries(formOf(card)).flatMap(([name, field]) => {
      // Teams leaves out an input that is empty.
      const typed = String(own(data, idOf(name)) ?? '').replaceAll('\r\n', '\n');
      return isEditable(field) && typed !== prefillOf(own(card.input, name)) ? [[name, typed] as const] : [];
    }),
  );
}
