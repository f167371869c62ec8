import { z } from 'zod';
import { outlineOf, type JsonOutline } from './json-outline.ts';
import { limits } from './limits.ts';
import { phrase } from './phrase.ts';
import { saying } from './saying.ts';

/** Users' data. An integer too long for a double is a bigint, so that it never loses digits. */
export type Json = null | boolean | number | bigint | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}

/** Checks only presence: values reach a schema from a JSON or YAML parser. */
export const Json = z
  .unknown()
  .refine(
    (value) => value !== undefined,
    saying(phrase('is required', 'ist erforderlich')),
  ) as z.ZodType<Json>;
export const JsonObject: z.ZodType<JsonObject> = z.record(z.string(), Json);

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Reads a key that a user chose, which may be `constructor` or the like. */
export function own<T>(record: Readonly<Record<string, T>>, key: string): T | undefined {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}

export function parseNumber(digits: string): number | bigint {
  const number = Number(digits);
  if (/^-?\d+$/.test(digits) && !Number.isSafeInteger(number)) return BigInt(digits);
  if (!Number.isFinite(number)) throw new SyntaxError(`The number ${digits.slice(0, 40)} is too large`);
  return number;
}

/** Valid JSON that would take too much memory once it is parsed. */
export class JsonTooLarge extends SyntaxError {}

/**
 * The native parser and writer are many times faster than any other, but know no long integers. Those pass
 * through them as strings that begin with this mark, which no user can guess.
 */
const integerMark = `integer-${crypto.getRandomValues(new BigUint64Array(2)).join('-')}:`;
const markedInteger = new RegExp(`"${integerMark}(-?\\d+)"`, 'g');

const mayHoldLongNumber = /(?:^|[:,[])\s*-?(?:\d{16}|[\d.]+e)/i;

/** For text that Stellwerk wrote itself. */
export function parseJson(text: string): Json {
  return parseExactly(text, mayHoldLongNumber.test(text) ? outlineOf(text).longNumbers : []);
}

/** For text from outside. Throws a `SyntaxError` that names the cause. */
export function parseForeignJson(text: string, mostContainers: number = limits.containersPerAnswer): Json {
  const { depth, containers, longNumbers } = outlineOf(text);
  if (depth > limits.nestingDepth)
    throw new SyntaxError(`The value is nested deeper than ${limits.nestingDepth} levels`);
  if (containers > mostContainers) {
    const limit = mostContainers.toLocaleString('en-US');
    throw new JsonTooLarge(`The value has more than the limit of ${limit} objects and lists`);
  }
  if (longNumbers.some(([start, end]) => end - start > limits.digitsPerNumber))
    throw new SyntaxError(`A number has more than the limit of ${limits.digitsPerNumber} digits`);
  return parseExactly(text, longNumbers);
}

function parseExactly(text: string, longNumbers: JsonOutline['longNumbers']): Json {
  // This also reports a fault at its place in the text as it was given.
  const rounded = JSON.parse(text) as Json;
  if (longNumbers.length === 0) return rounded;
  let from = 0;
  const pieces = longNumbers.map(([start, end]) => {
    const piece = `${text.slice(from, start)}"${integerMark}${text.slice(start, end)}"`;
    from = end;
    return piece;
  });
  return mapLeaves(JSON.parse(pieces.join('') + text.slice(from)), (leaf) =>
    typeof leaf === 'string' && leaf.startsWith(integerMark)
      ? parseNumber(leaf.slice(integerMark.length))
      : leaf,
  ) as Json;
}

/** Copies only the objects and lists in which something changes. */
function mapLeaves(value: unknown, map: (leaf: unknown) => unknown): unknown {
  if (typeof value !== 'object' || value === null) return map(value);
  if (Array.isArray(value)) {
    const items = value.map((item) => mapLeaves(item, map));
    return items.some((item, index) => item !== value[index]) ? items : value;
  }
  let copy: Record<string, unknown> | undefined;
  for (const [key, child] of Object.entries(value)) {
    const mapped = mapLeaves(child, map);
    if (mapped !== child) (copy ??= { ...value })[key] = mapped;
  }
  return copy ?? value;
}

export function isNestedDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((child) => isNestedDeeperThan(child, levels - 1));
}

export function stringifyJson(value: unknown): string {
  try {
    return JSON.stringify(value ?? null);
  } catch {
    const marked = mapLeaves(value, (leaf) => (typeof leaf === 'bigint' ? `${integerMark}${leaf}` : leaf));
    return JSON.stringify(marked).replace(markedInteger, '$1');
  }
}

/** A string as it is, and any other value as JSON. */
export function textOrJson(value: unknown): string {
  return typeof value === 'string' ? value : stringifyJson(value);
}

/** Equal values give equal text, whatever the order of their keys. */
export function canonicalJson(value: unknown): string {
  if (typeof value === 'bigint') return value.toString();
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(',')}]`;
  if (!isJsonObject(value) || value instanceof Date) return JSON.stringify(value ?? null);
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  const members = keys.sort().map((key) => `${JSON.stringify(key)}:${canonicalJson(value[key])}`);
  return `{${members.join(',')}}`;
}
