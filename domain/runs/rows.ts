import { FileRef } from '../../schemas/definitions/fields.ts';
import { escapeHidden } from '../../schemas/hidden-text.ts';
import { isJsonObject, stringifyJson, type Json } from '../../schemas/json.ts';
import type { FieldView } from '../../schemas/runs/fields.ts';

export interface Row {
  label: string;
  text: string;
  /** Text is set apart from what only looks like it. */
  isText?: boolean;
  isNumber?: boolean;
  file?: string;
  origins?: string[];
}

/** One row for each plain value, with nothing left out and nothing invisible. */
export function rowsOf(label: string, value: Json, origins?: string[]): Row[] {
  const row = { label: escapeHidden(label), origins };
  const file = FileRef.strict().safeParse(value).data;
  if (file) return [{ ...row, text: escapeHidden(file.name), file: file.id }];
  if (typeof value === 'string' && value !== '')
    return [{ ...row, text: escapeHidden(value.replaceAll('\r\n', '\n')), isText: true }];
  if (typeof value === 'number') return [{ ...row, text: stringifyJson(value), isNumber: true }];
  const parts = Array.isArray(value)
    ? value.map((item, index) => [`${label} ${index + 1}`, item] as const)
    : Object.entries(isJsonObject(value) ? value : {}).map(
        ([key, item]) => [`${label} › ${key}`, item] as const,
      );
  return parts.length
    ? parts.flatMap(([name, item]) => rowsOf(name, item, origins))
    : [{ ...row, text: stringifyJson(value) }];
}

export function fieldRows(fields: Record<string, FieldView>): Row[] {
  return Object.entries(fields).flatMap(([label, field]) =>
    'value' in field
      ? rowsOf(label, field.value, field.origins)
      : [{ label, text: `No value: ${escapeHidden(field.noValue)}` }],
  );
}
