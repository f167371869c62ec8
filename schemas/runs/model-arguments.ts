import { isJsonObject, parseForeignJson, textOrJson, type Json, type JsonObject } from '../json.ts';

// Reads the arguments of a model's call, in all the forms in which models and their servers send them.

export type CallArguments = { arguments: JsonObject } | { problem: string };

/** Arguments that a server sends as an object have been through the client's plain JSON parser. */
function hasLostDigits(value: Json): boolean {
  if (typeof value === 'number') return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return typeof value === 'object' && value !== null && Object.values(value).some(hasLostDigits);
}

const saysNothing = /^(|null|none|nil|undefined|\[\s*\]|\(\s*\))$/i;

export function parseArguments(raw: unknown, mayBeCutOff: boolean): CallArguments {
  if (isJsonObject(raw)) {
    const problem = 'A number in the arguments is too long to arrive whole. Send it as text.';
    return hasLostDigits(raw) ? { problem } : { arguments: raw };
  }
  const text = textOrJson(raw)
    .trim()
    .replace(/^```(?:json)?([^]*)```$/, '$1')
    .trim();
  const cutOff = { problem: 'The arguments were cut off at the length limit. Call again with less text.' };
  if (saysNothing.test(text)) return mayBeCutOff ? cutOff : { arguments: {} };
  try {
    const value = parseForeignJson(text);
    if (isJsonObject(value)) return { arguments: value };
    // Encoded twice.
    if (typeof value === 'string') return parseArguments(value, mayBeCutOff);
    return { problem: 'The arguments must be a JSON object.' };
  } catch (error) {
    return mayBeCutOff
      ? cutOff
      : { problem: `The arguments are not valid JSON: ${(error as Error).message}.` };
  }
}

/** An argument that should be an object, which models also send as text or as nothing. */
export function objectIn(argument: unknown): JsonObject | undefined {
  if (isJsonObject(argument)) return argument;
  const parsed = parseArguments(argument, false);
  return 'arguments' in parsed ? parsed.arguments : undefined;
}
