import { readNumber } from '../compiler/values/numbers.ts';
import { isJsonObject, parseJson, type Json } from '../schemas/json.ts';
import { limits } from '../schemas/limits.ts';
import type { Stored } from './records.ts';
import type { RunState } from './run-state.ts';

// A run is found by its terms: its number, the words of its title and its short values. This file makes the terms of a
// run and those of a search, so that both are spelled alike.

/**
 * Looser than the `fold` that compares values: all dashes are alike, and invisible characters do not count.
 * Going through upper case makes "ß" and "SS" the same. The dot that "İ" leaves is dropped.
 */
function foldForSearch(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .toUpperCase()
    .toLowerCase()
    .replaceAll('i\u0307', 'i')
    .replace(/\p{Cf}/gu, '')
    .replace(/\p{Pd}/gu, '-')
    .replace(/\s+/g, ' ')
    .trim();
}

/** What stands between spaces, without the punctuation around it. */
function wordsOf(text: string): string[] {
  return foldForSearch(text).match(/[\p{L}\p{N}](?:\S*[\p{L}\p{N}\p{M}])?/gu) ?? [];
}

/** "RE-4711/Acme" is also found by "4711" and by "RE-4711": by each of its parts, and by up to three in a row. */
function withParts(word: string): string[] {
  const parts = [...word.matchAll(/[\p{L}\p{N}\p{M}]+/gu)];
  const spans = parts.flatMap((first, index) =>
    parts.slice(index, index + 3).map((last) => word.slice(first.index, last.index + last[0].length)),
  );
  return [word, ...spans];
}

/** Bounds the work on a value of which little is short enough. */
const mostPartsVisited = 20 * limits.searchedValuesPerField;

/** The short texts and numbers inside a value. If there are too many, those nearest to its top count. */
export function termsOfValue(value: Json): string[] {
  const terms = new Set<string>();
  const parts = [value];
  // An array's iterator also visits what is pushed on the way.
  for (const part of parts) {
    if (terms.size === limits.searchedValuesPerField) break;
    if (part === null || typeof part === 'boolean') continue;
    const room = Math.min(limits.searchedValuesPerField, mostPartsVisited - parts.length);
    if (typeof part === 'object') parts.push(...childrenOf(part).slice(0, room));
    else if (String(part).length <= limits.searchedValueCharacters) terms.add(foldForSearch(String(part)));
  }
  terms.delete('');
  return [...terms];
}

/** The size and type of a file would only lead to wrong runs. */
function childrenOf(value: Json[] | Record<string, Json>): Json[] {
  if (!isJsonObject(value)) return value;
  const { id, name, type, size } = value;
  return id && name && type && size !== undefined ? [name, id] : Object.values(value);
}

const termsOfStored = (stored: Stored<Json>) =>
  'json' in stored ? termsOfValue(parseJson(stored.json)) : [];

export function termsOfRun(run: Pick<RunState, 'number' | 'title' | 'input' | 'fields'>): string[] {
  const ofFields = Object.values(run.fields).map((field) =>
    'value' in field ? (field.terms ?? termsOfStored(field.value)) : [],
  );
  // Small fields go first, so that a long list cannot crowd out an invoice's number.
  const ofValues = [...ofFields, termsOfStored(run.input)].sort((a, b) => a.length - b.length);
  const all = new Set([
    String(run.number),
    ...wordsOf(run.title ?? '').flatMap(withParts),
    ...(run.title?.match(/#\d+/g) ?? []),
    ...ofValues.flat(),
  ]);
  return [...all].slice(0, limits.searchTermsPerRun);
}

/** A run matches if it has one of `wholes`, or all of `words`. */
export function termsOfSearch(text: string): { wholes: string[]; words: string[] } {
  const whole = foldForSearch(text);
  const amount = readNumber(text);
  // An IBAN is stored without its spaces, and an amount as a plain number.
  const wholes = [whole, whole.replaceAll(' ', ''), ...('value' in amount ? [String(amount.value)] : [])];
  return { wholes: [...new Set(wholes)], words: [...new Set(wordsOf(text))] };
}
