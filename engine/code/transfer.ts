import { randomUUID } from 'node:crypto';
import { ValueError } from '../../compiler/errors.ts';
import { parseForeignJson, type Json } from '../../schemas/json.ts';
import { phrase, phraseOf } from '../../schemas/phrase.ts';

// Values enter and leave the sandbox only as JSON text.

/** QuickJS's JSON knows no long integers, so they travel as strings that begin with this mark. */
export const integerMark = `integer-${randomUUID()}:`;
const markedInteger = new RegExp(`"${integerMark}(-?\\d+)"`, 'g');

export function toSandbox(value: unknown): string {
  return JSON.stringify(value, (_, part: unknown) =>
    typeof part === 'bigint' ? `${integerMark}${part}` : part,
  );
}

const stringOrLongInteger = /"[^"\\]*(?:\\.[^"\\]*)*"|(?<![\d.])\d{16,}(?![\d.])/g;

export function fromSandbox(text: string): Json {
  // An unmarked integer of this length was a double, and would be taken for an exact one from here on.
  for (const [token] of /\d{16}/.test(text) ? text.matchAll(stringOrLongInteger) : []) {
    if (token.startsWith('"') || Number.isSafeInteger(Number(token))) continue;
    throw new ValueError(
      phrase(
        `the number ${token} is too long to be exact. Keep it a BigInt, or text`,
        `Die Zahl ${token} ist zu lang, um genau zu sein. Führen Sie sie als BigInt oder als Text`,
      ),
    );
  }
  try {
    return parseForeignJson(text.replace(markedInteger, '$1'));
  } catch (error) {
    throw error instanceof SyntaxError ? new ValueError(phraseOf(error)) : error;
  }
}
