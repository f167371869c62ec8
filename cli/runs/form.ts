import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import type { Api } from '../../client/api.ts';
import { readBoolean } from '../../compiler/values/booleans.ts';
import { readValue } from '../../compiler/values/read.ts';
import { FileRef, type FormField } from '../../schemas/definitions/fields.ts';
import { own, parseForeignJson, type Json, type JsonObject } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { en } from '../../schemas/phrase.ts';
import { messageOf } from '../../workers/embedded/errors.ts';
import type { Assignment } from '../arguments.ts';
import type { Context } from '../context.ts';
import { Failure, isTransient, wrongUsage } from '../failure.ts';
import { readBytes } from '../local-files.ts';
import { describeProblem, didYouMean } from '../problems.ts';
import type { Prompter } from '../terminal/prompter.ts';
import { styled } from '../terminal/text.ts';
import { quoted } from '../terminal/values.ts';
import { isRequired, labelWithHint } from './field-labels.ts';

export type Form = Record<string, FormField>;
type Ask = (question: string) => Promise<string | undefined>;

/** The input from the command line. Files are uploaded last, once all else has been read. */
export async function readGiven(api: Api, form: Form, base: JsonObject, assignments: Assignment[]) {
  const names = Object.keys(form);
  const unknown = [...Object.keys(base), ...assignments.map(({ name }) => name)].find(
    (name) => !own(form, name),
  );
  if (unknown !== undefined) {
    const fields = names.length ? `The fields are ${names.join(', ')}.` : 'This workflow takes no input.';
    throw new Failure(`"${unknown}" is no field of the form. ${didYouMean(unknown, names, fields)}`);
  }
  const input = { ...base };
  for (const [name, field] of Object.entries(form)) {
    const texts = assignments.filter((given) => given.name === name).map(({ text }) => text);
    const [text] = texts;
    if (text === undefined) continue;
    if (field.type === 'list') {
      input[name] =
        texts.length === 1 && !text.trim() ? null : texts.flatMap((each) => readItems(name, field, each));
      continue;
    }
    if (texts.length > 1 && field.type !== 'files')
      throw wrongUsage(`"${name}" takes one value. Give it once.`);
    input[name] = field.type === 'files' ? texts : field.type === 'json' ? readJson(name, text) : text;
  }
  for (const [name, { type }] of Object.entries(form)) {
    const given = own(input, name);
    if (given && (type === 'file' || type === 'files')) input[name] = await uploaded(api, given);
  }
  return input;
}

function readJson(name: string, text: string): Json {
  try {
    return text.trim() ? parseForeignJson(text) : null;
  } catch (error) {
    throw new Failure(`"${name}" takes JSON, such as {"a": 1} or "text". ${messageOf(error)}.`);
  }
}

/** One item of a list, or several. */
function readItems(name: string, { items = {} }: FormField, text: string): Json[] {
  try {
    const given = parseForeignJson(text);
    return Array.isArray(given) ? given : [given];
  } catch (error) {
    const example = Object.keys(items).map((key) => `"${key}": …`);
    throw new Failure(`"${name}" takes JSON, such as [{${example.join(', ')}}]. ${messageOf(error)}.`);
  }
}

/** Replaces paths by their uploads. A file that is already uploaded passes as it is. */
async function uploaded(api: Api, given: Json): Promise<Json> {
  if (Array.isArray(given)) {
    const files: Json[] = [];
    for (const item of given) files.push(await uploaded(api, item));
    return files;
  }
  if (typeof given !== 'string' || (/^[\da-f]{24}$/.test(given) && !existsSync(given))) return given;
  return upload(api, given);
}

export async function upload(api: Api, given: string): Promise<FileRef> {
  const file = given.startsWith('~/') ? path.join(homedir(), given.slice(2)) : given;
  const body = new FormData();
  body.append(
    'file',
    new Blob([new Uint8Array(await readBytes(file, limits.fileBytes))]),
    path.basename(file),
  );
  return api.call('POST', '/files', FileRef, { body });
}

/** A file that is dropped on a terminal arrives quoted or escaped for a shell. */
export function droppedPath(text: string): string {
  return existsSync(text) ? text : (/^(['"])(.*)\1$/.exec(text)?.[2] ?? text.replace(/\\(.)/g, '$1'));
}

/** As `promptFor`, in a form that starts a run. */
export async function askField(context: Context, prompter: Prompter, name: string, field: FormField) {
  const value = await promptFor(context, (question) => prompter.ask(question), name, field);
  if (value === undefined) throw new Failure('The form was left, so no run was started.');
  return value;
}

/** Asks until the field has a value that can be read. Null for one that is left blank, and undefined if the person leaves. */
export async function promptFor(
  context: Context,
  ask: Ask,
  name: string,
  field: FormField,
): Promise<Json | undefined> {
  const { api, output } = context;
  const question = `${labelWithHint(name, field)}: `;
  if (field.description) output.printAll(quoted(field.description, output.columns));
  if (field.type === 'list') return promptForItems(context, ask, name, field);
  const files: Json[] = [];
  for (;;) {
    const text = await ask(files.length ? '  and: ' : question);
    if (text === undefined) return undefined;
    if (!text && (files.length || !isRequired(field))) return files.length ? files : null;
    try {
      const value = await readTyped(api, name, field, text);
      if (field.type !== 'files') return value;
      if (files.push(value) === limits.filesPerField) return files;
    } catch (error) {
      if (!(error instanceof Failure) || isTransient(error)) throw error;
      const complaints = error.details.problems?.map(describeProblem) ?? [error.message];
      output.printAll(complaints.map((complaint) => styled('red', `  ${complaint}`)));
    }
  }
}

async function promptForItems(
  context: Context,
  ask: Ask,
  name: string,
  field: FormField,
): Promise<Json | undefined> {
  const label = field.label ?? name;
  const items: JsonObject[] = [];
  while (items.length < limits.itemsPerField) {
    if (items.length > 0 || !field.required) {
      const question = `${label}: add ${items.length > 0 ? 'another' : 'an'} item?`;
      const more = await promptFor(context, ask, question, { type: 'boolean', required: false });
      if (more === undefined) return undefined;
      const read = readBoolean(more ?? false);
      if (!('value' in read && read.value)) break;
    }
    context.output.print(`${label}, item ${items.length + 1}`);
    const item: JsonObject = {};
    for (const [key, inner] of Object.entries(field.items ?? {})) {
      const value = await promptFor(context, (question) => ask(`  ${question}`), key, inner);
      if (value === undefined) return undefined;
      item[key] = value;
    }
    items.push(item);
  }
  return items.length > 0 ? items : null;
}

async function readTyped(api: Api, name: string, field: FormField, text: string): Promise<Json> {
  if (!text) throw new Failure('This is required. Ctrl-C leaves the form.');
  if (field.type === 'json') return readJson(name, text);
  if (field.type === 'file' || field.type === 'files') return uploaded(api, droppedPath(text));
  const read = readValue(field, text);
  if ('problem' in read) throw new Failure(`${en(read.problem)}.`);
  if (field.mustBeTrue && read.value !== true)
    throw new Failure('This must be agreed to. Ctrl-C leaves the form.');
  return text;
}
