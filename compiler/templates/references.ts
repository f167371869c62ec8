import { isJsonObject, type Json } from '../../schemas/json.ts';
import type { Path } from '../../schemas/problems.ts';
import { BoundedCache } from '../cache.ts';
import type { Reference } from './analyse.ts';
import { isTemplate, parseTemplate } from './parse.ts';

const namesByText = new BoundedCache<string[]>({ entries: 200_000, characters: 16_000_000 });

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
  const names = templatesIn(template).flatMap(({ text }) => namesByText.get(text, () => namesIn(text)));
  return [...new Set(names)];
}

function namesIn(text: string): string[] {
  const parsed = parseTemplate(text);
  return 'problem' in parsed ? [] : parsed.names;
}

/** The templates inside a value that `namesUsedBy` would have to parse. */
export function unreadTemplatesIn(value: Json): string[] {
  return templatesIn(value).flatMap(({ text }) => (namesByText.has(text) ? [] : text));
}

export function namesOfTemplates(texts: string[]): Map<string, string[]> {
  return new Map(texts.map((text) => [text, namesIn(text)]));
}

/** Spares `namesUsedBy` the parsing that another process has done. */
export function rememberNames(found: Map<string, string[]>): void {
  for (const [text, names] of found) namesByText.get(text, () => names);
}
