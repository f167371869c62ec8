import { isJsonObject, own, type Json, type JsonObject } from '../schemas/json.ts';
import { de, en, phrase, type Phrase } from '../schemas/phrase.ts';
import type { Path } from '../schemas/problems.ts';
import type { Fields } from '../schemas/runs/fields.ts';

/** All that a template or rule can see. */
export interface Scope {
  fields: Fields;
  /** What a step adds to the fields: `result`, `input`, `approval`. */
  extra?: JsonObject;
  timezone: string;
  locale: string;
  now: Date;
}

export const extraNames = ['result', 'input', 'approval'];

export function lookUp(name: string, { fields, extra = {} }: Scope): Json | undefined {
  if (Object.hasOwn(extra, name)) return extra[name];
  const field = own(fields, name);
  return field && 'value' in field ? field.value : undefined;
}

/** Says that `path` has no value, with the reason that its field recorded. */
export function describeAbsence(path: readonly string[], { fields }: Scope): Phrase {
  const field = own(fields, path[0] ?? '');
  const name = path.join('.');
  if (!field || !('noValue' in field)) return phrase(`"${name}" has no value.`, `„${name}“ hat keinen Wert.`);
  return phrase(
    `"${name}" has no value: ${en(field.noValue)}`,
    `„${name}“ hat keinen Wert: ${de(field.noValue)}`,
  );
}

/** Splits `items[0].name` or `items.0.name`. */
export function splitPath(dotted: string): string[] {
  return dotted
    .trim()
    .replace(/\[(-?\d+)\]/g, '.$1')
    .split('.');
}

/** Follows a path as Liquid does, with `size`, `first` and `last`. */
export function follow(value: Json | undefined, path: Path): Json | undefined {
  return path.reduce((parent, key) => childOf(parent, String(key)), value);
}

function childOf(parent: Json | undefined, key: string): Json | undefined {
  if (isJsonObject(parent)) return own(parent, key);
  if (key === 'size' && (typeof parent === 'string' || Array.isArray(parent))) return parent.length;
  if (!Array.isArray(parent)) return undefined;
  if (key === 'first' || key === 'last') return parent.at(key === 'first' ? 0 : -1);
  return /^-?\d+$/.test(key) ? parent.at(Number(key)) : undefined;
}
