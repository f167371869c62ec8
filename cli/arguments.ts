import { isJsonObject, own, parseForeignJson, type Json, type JsonObject } from '../schemas/json.ts';
import { limits } from '../schemas/limits.ts';
import { messageOf } from '../workers/embedded/errors.ts';
import { wrongUsage } from './failure.ts';
import { readText } from './local-files.ts';

export interface Assignment {
  name: string;
  text: string;
}

export function readAssignment(word: string): Assignment {
  const at = word.indexOf('=');
  if (at < 1) throw wrongUsage(`"${word}" is not name=value. Put a value with spaces in quotes.`);
  return { name: word.slice(0, at).trim(), text: word.slice(at + 1) };
}

/** JSON, or `@file` for a file that holds it. */
export async function readJsonOption(option: string, given: string): Promise<Json> {
  const file = given.startsWith('@') ? given.slice(1) : undefined;
  const text = file === undefined ? given : await readText(file, limits.requestBytes);
  try {
    return parseForeignJson(text);
  } catch (error) {
    throw wrongUsage(
      `${file ?? option} is not valid JSON: ${messageOf(error)}. Write ${option} '{"name": "value"}' or ${option} @file.json.`,
    );
  }
}

export async function readInputOption(given = '{}', option = '--input'): Promise<JsonObject> {
  const input = await readJsonOption(option, given);
  if (!isJsonObject(input)) throw wrongUsage(`${option} must be an object, such as {"name": "value"}.`);
  return input;
}

/** A secret on the command line would stay in the shell's history. */
export function readVariable(option: string, variable: string): string {
  const value = own(process.env, variable);
  // Not quoted, since it may be the secret itself.
  if (!value) throw wrongUsage(`${option} takes the name of an environment variable that is set.`);
  return value;
}
