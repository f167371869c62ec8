import { Decimal } from 'decimal.js';
import { describeTypeOf } from '../../schemas/check.ts';
import { isJsonObject, stringifyJson, type Json, type JsonObject } from '../../schemas/json.ts';
import { de, en, mapPhrase, phrase, verbatim, type Phrase } from '../../schemas/phrase.ts';

/** A value as it was understood, or why it was not. */
export type Reading<T> = { value: T } | { problem: Phrase };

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
export function quote(value: Json): Phrase {
  if (typeof value === 'object') return describeTypeOf(value);
  const short = excerptOf(String(value));
  if (typeof value !== 'string') return verbatim(short);
  const escaped = JSON.stringify(short);
  return phrase(escaped, `„${escaped.slice(1, -1)}“`);
}

/** A message that has the value as its subject, such as `"abc" is not a number`. */
export function aboutValue(value: Json, english: string, german: string): Phrase {
  const subject = quote(value);
  return phrase(`${en(subject)} ${english}`, `${de(subject).replace(/^ein/, 'Ein')} ${german}`);
}

/** A problem has no full stop, and an error's message has one. */
export function asSentence(problem: Phrase): Phrase {
  return mapPhrase(problem, (text) => text.replace(/(?<![.!?])$/, '.'));
}

/** Texts that differ only in case, outer spaces or Unicode form fold alike; "Straße" meets "STRASSE". */
export function fold(text: string): string {
  return text.trim().toUpperCase().toLowerCase().replaceAll('ς', 'σ').normalize('NFC');
}
