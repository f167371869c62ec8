import { parse } from 'lossless-json';
import { z } from 'zod';
import { limits } from './limits.ts';

/** Users' data. An integer too long for a double is a bigint, so that it never loses digits. */
export type Json = null | boolean | number | bigint | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}

/** Checks only presence: values reach a schema from a JSON or YAML parser. */
export const Json = z.unknown().refine((value) => value !== undefined, 'is required') as z.ZodType<Json>;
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

const mayHoldLongNumber = /(?:^|[:,[])\s*-?(?:\d{16}|[\d.]+e)/i;

/** For text that Stellwerk wrote itself. */
export function parseJson(text: string): Json {
  // The native parser is many times faster on long texts, and exact for short numbers.
  if (!mayHoldLongNumber.test(text)) return JSON.parse(text) as Json;
  return parse(text, null, { parseNumber, onDuplicateKey: ({ newValue }) => newValue }) as Json;
}

/** For text from outside. Throws a `SyntaxError` that names the cause. */
export function parseForeignJson(text: string): Json {
  try {
    const value = parseJson(text);
    if (!isNestedDeeperThan(value, limits.nestingDepth)) return value;
  } catch (error) {
    if (error instanceof SyntaxError) throw error;
  }
  throw new SyntaxError(`The value is nested deeper than ${limits.nestingDepth} levels`);
}

export function isNestedDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((child) => isNestedDeeperThan(child, levels - 1));
}

export function stringifyJson(value: unknown): string {
  return write(value, (keys) => keys);
}

/** Equal values give equal text, whatever the order of their keys. */
export function canonicalJson(value: unknown): string {
  return write(value, (keys) => keys.sort());
}

// lossless-json's own writer mistakes a user's `{ "isLosslessNumber": true }` for a number.
function write(value: unknown, order: (keys: string[]) => string[]): string {
  if (typeof value === 'bigint') return value.toString();
  if (Array.isArray(value)) return `[${value.map((item) => write(item, order)).join(',')}]`;
  if (!isJsonObject(value) || value instanceof Date) return JSON.stringify(value ?? null);
  const keys = order(Object.keys(value).filter((key) => value[key] !== undefined));
  return `{${keys.map((key) => `${JSON.stringify(key)}:${write(value[key], order)}`).join(',')}}`;
}
