import { isJsonObject, own, type Json } from '../json.ts';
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
