import { isJsonObject, own, type Json } from '../../schemas/json.ts';
import { follow } from '../scope.ts';
import { spend } from '../slice.ts';
import { keepsType } from '../templates/parse.ts';
import { looksLikeNumber, readDecimal } from '../values/numbers.ts';
import { fold, isFile, printValue } from '../values/text.ts';
import type { Cell, Making } from './cells.ts';
import {
  addChange,
  readsOf,
  scopeAfter,
  tryToRender,
  valueBefore,
  type Change,
  type Keys,
  type Read,
} from './changes.ts';

// From an edited value back to the values that it was made of: what would those have had to be?

/** A template that only passes a value on, such as `{{ invoice.amount }}`. */
export function isCopy(template: Json, { isExact }: Read): boolean {
  return (
    isExact === true &&
    typeof template === 'string' &&
    /^\{\{\s*[^\s|<>=!]+\s*\}\}$/.test(template) &&
    keepsType(template)
  );
}

export function traceBack(made: Cell): void {
  const { madeOf, changes } = made;
  if (!madeOf) return;
  const { template } = madeOf;
  if (template === undefined) {
    for (const change of changes) guessSources(madeOf, { ...change, guessedFrom: made });
    return;
  }
  // The changes whose source can be worked out come first, since they may explain the others, such as a text that quotes the amount.
  const untold = changes.filter((change) => !passToSource(madeOf, partAt(template, change.path), change));
  for (const change of untold) {
    for (const { cell, path } of unexplainedReads(madeOf, partAt(template, change.path), change)) {
      const from = follow(valueBefore(cell), path) ?? change.from;
      addChange(cell, { cause: change.cause, path, certainty: 'other', from });
    }
  }
}

/** The template that gives the value at a path, and the way on into what it gives. */
interface Part {
  template: Json;
  rest: Keys;
}

function partAt(template: Json, path: Keys): Part {
  const [key, ...rest] = path;
  if (key === undefined || typeof template !== 'object' || template === null) return { template, rest: path };
  return partAt((Array.isArray(template) ? template[Number(key)] : own(template, key)) ?? null, rest);
}

/** Tries whether the one value that the template reads could simply have been the edited one. */
function passToSource(making: Making, { template, rest }: Part, change: Change): boolean {
  const [read, another] = readsOf(template, making);
  if (!read || another || !keepsType(template)) return false;
  const source = { cell: read.cell, path: [...read.path, ...rest] };
  if (!isCopy(template, read)) {
    const tried =
      change.certainty === 'known' && tryToRender(template, scopeAfter(making, { ...source, to: change.to }));
    if (!tried || !isSameValue(follow(tried.value, rest), change.to)) return false;
  }
  addChange(source.cell, { ...change, path: source.path });
  return true;
}

/** What the template reads, without the values that an edited text still quotes as they are. */
function unexplainedReads(making: Making, { template, rest }: Part, { certainty, to }: Change): Read[] {
  if (certainty !== 'known' || typeof template !== 'string') return readsOf(template, making);
  const scope = scopeAfter(making);
  const whole = tryToRender(template, scope);
  if (whole && isSameValue(follow(whole.value, rest), to)) return [];
  if (typeof to !== 'string' || template.includes('{%') || keepsType(template))
    return readsOf(template, making);
  const outputs = template
    .split('{{')
    .flatMap((piece, index) => (index ? `{{${piece.split('}}')[0] ?? ''}}}` : []));
  return outputs.flatMap((output) => {
    const quoted = tryToRender(output, scope);
    return quoted && standsIn(to, printValue(quoted.value)) ? [] : readsOf(output, making);
  });
}

/** "9000" stands in "over 9000." and not in "90000" or "9000,000". */
function standsIn(text: string, part: string): boolean {
  if (part === '') return true;
  spend(text.length + part.length);
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) {
    spend(part.length);
    const before = text.slice(Math.max(at - 2, 0), at);
    const after = text.slice(at + part.length, at + part.length + 2);
    if (!/([\p{L}\d]|\d[.,' ])$/u.test(before) && !/^([\p{L}\d]|[.,' ]\d)/u.test(after)) return true;
  }
  return false;
}

function isSameValue(a: Json | undefined, b: Json | undefined): boolean {
  if (a === undefined || b === undefined) return a === b;
  const [first, second] = [a, b].map((value) => (looksLikeNumber(value) ? readDecimal(value) : undefined));
  if (first && second && 'value' in first && 'value' in second) return first.value.eq(second.value);
  return fold(printValue(a)) === fold(printValue(b));
}

/**
 * A model, a service or a person has given the value, and nothing says how. If it equals a value that they were shown,
 * it is taken to be that one. A number that equals none may have been computed from any number that they were shown.
 */
function guessSources({ cells }: Making, change: Change): void {
  const shown = [...cells.values()].flatMap((cell) =>
    leavesOf(valueBefore(cell)).map((leaf) => ({ cell, ...leaf })),
  );
  const equal = shown.filter(({ value }) => isSameValue(value, change.from));
  for (const { cell, path } of equal) addChange(cell, { ...change, path });
  if (equal.length > 0 || ![change.from, change.to].some((value) => looksLikeNumber(value ?? null))) return;
  const { cause } = change;
  for (const { cell, path, value } of shown)
    if (looksLikeNumber(value)) addChange(cell, { cause, path, certainty: 'other', from: value });
  for (const cell of cells.values())
    if (!cell.state) addChange(cell, { cause, path: [], certainty: 'other' });
}

function leavesOf(value: Json | undefined, path: Keys = []): { path: Keys; value: Json }[] {
  spend(20);
  if (value === undefined || value === null || isFile(value)) return [];
  if (!Array.isArray(value) && !isJsonObject(value)) return [{ path, value }];
  return Object.entries(value).flatMap(([key, child]) => leavesOf(child, [...path, key]));
}
