import { Decimal } from 'decimal.js';
import { describeTypeOf } from '../../schemas/check.ts';
import { isJsonObject, stringifyJson, type Json, type JsonObject } from '../../schemas/json.ts';
import { en } from '../../schemas/phrase.ts';

/** A value as it was understood, or why it was not. */
export type Reading<T> = { value: T } | { problem: string };

export function isFile(value: Json | undefined): value is JsonObject & { id: string; name: string } {
  return (
    isJsonObject(value) &&
    typeof value.id === 'string' &&
    typeof value.name === 'string' &&
    typeof value.type === 'string' &&
    typeof value.size === 'number' &&
    Object.keys(value).length === 4
  );
}

/** How a value appears inside text. */
export function printValue(value: Json | undefined): string {
  if (value === null || value === undefined) return '';
  if (typeof value === 'number') return new Decimal(value).toFixed();
  if (typeof value !== 'object') return String(value);
  if (isFile(value)) return value.name;
  if (Array.isArray(value) && value.length && value.every(isFile)) return value.map(printValue).join(', ');
  return stringifyJson(value);
}

/** As much of a text as a message has room for. */
export function excerptOf(text: string): string {
  return text.length > 60 ? `${text.slice(0, 60).replace(/\p{Surrogate}$/u, '')}…` : text;
}

/** How a value appears in a message. */
export function quote(value: Json): string {
  if (typeof value === 'object') return en(describeTypeOf(value));
  const short = excerptOf(String(value));
  return typeof value === 'string' ? JSON.stringify(short) : short;
}

/** Texts that differ only in case, outer spaces or Unicode form fold alike; "Straße" meets "STRASSE". */
export function fold(text: string): string {
  return text.trim().toUpperCase().toLowerCase().replaceAll('ς', 'σ').normalize('NFC');
}
