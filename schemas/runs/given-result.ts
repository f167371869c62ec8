import { isJsonObject, own, parseForeignJson, type Json } from '../json.ts';
import type { Path } from '../problems.ts';

// A person may give a write's result in parts: one value in each box of a form, or some now and the rest later.

/** A result that holds just this value, at this place. */
export function resultWith([key, ...rest]: Path, value: Json): Json {
  if (key === undefined) return value;
  const inner = resultWith(rest, value);
  // An object with the key "0" is read by `result.items[0]` as a list is, and needs no items before it.
  return { [key]: inner };
}

/** Adds what was given later to what was known. Where both have a value, the later one counts. */
export function mergeResults(known: Json | undefined, given: Json): Json {
  if (!isJsonObject(known) || !isJsonObject(given)) return given ?? known ?? null;
  const added = Object.entries(given).map(
    ([key, value]) => [key, mergeResults(own(known, key), value)] as const,
  );
  return { ...known, ...Object.fromEntries(added) };
}

/** What a person says that a service answered: JSON, lines of `name: value`, or else plain text. */
export function resultIn(typed: string): Json | undefined {
  const text = typed.trim();
  if (!text) return undefined;
  try {
    return parseForeignJson(text);
  } catch {
    const lines = text.split(/\s*\n\s*/).map((line) => /^([\p{L}\w-]+) *:(?!\/\/) *(.+)$/u.exec(line));
    if (!lines.every((line) => line !== null)) return text;
    return Object.fromEntries(lines.map(([, name = '', value = '']) => [name, value]));
  }
}

/** One value of a result. A list, an object or `null` is typed as JSON. All else stays text, so that an id keeps its leading zeros. */
export function valueIn(typed: string): Json | undefined {
  const text = typed.trim();
  return /^([[{]|null$)/.test(text) ? resultIn(text) : text || undefined;
}
