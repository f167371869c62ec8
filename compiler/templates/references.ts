import { isJsonObject, type Json } from '../../schemas/json.ts';
import type { Path } from '../../schemas/problems.ts';
import type { Reference } from './analyse.ts';
import { isTemplate, parseTemplate } from './parse.ts';

/** Each string inside a value that holds Liquid. */
export function templatesIn(value: Json | undefined, path: Path = []): { text: string; path: Path }[] {
  if (Array.isArray(value)) return value.flatMap((item, index) => templatesIn(item, [...path, index]));
  if (isJsonObject(value))
    return Object.entries(value).flatMap(([key, item]) => templatesIn(item, [...path, key]));
  return isTemplate(value) ? [{ text: value, path }] : [];
}

export function referencesIn(template: Json | undefined): Reference[] {
  return templatesIn(template).flatMap(({ text }) => {
    const parsed = parseTemplate(text);
    return 'problem' in parsed ? [] : parsed.references;
  });
}

/** The root variables of all templates inside a value. Rendering reads no others. */
export function namesUsedBy(template: Json): string[] {
  return [...new Set(referencesIn(template).map(({ name }) => name))];
}
