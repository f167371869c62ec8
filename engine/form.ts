import { readFiles } from '../compiler/values/files.ts';
import { issuesAt, type Misreading } from '../compiler/values/lists.ts';
import { isLeftBlank, readFormValue } from '../compiler/values/read.ts';
import { toProblems } from '../schemas/check.ts';
import { holdsFiles, type FileRef, type FormField } from '../schemas/definitions/fields.ts';
import type { Plan } from '../schemas/definitions/plan.ts';
import { fieldsOfTrigger, type Trigger } from '../schemas/definitions/triggers.ts';
import { own, type Json, type JsonObject } from '../schemas/json.ts';
import { de, en, phrase } from '../schemas/phrase.ts';
import { formatPath, type Problem } from '../schemas/problems.ts';
import type { Fields, FieldState } from '../schemas/runs/fields.ts';
import type { NewRun } from './new-run.ts';

export type FindFile = (id: string) => Promise<FileRef | undefined>;
type Entry = { value?: Json; files?: FileRef[] } | Misreading;

export async function readEntry(findFile: FindFile, field: FormField, raw: Json): Promise<Entry> {
  return holdsFiles(field) && !isLeftBlank(field, raw)
    ? readFiles(field, raw, findFile)
    : readFormValue(field, raw);
}

export const leftBlank: FieldState = {
  noValue: phrase('It was left blank in the form.', 'Es wurde im Formular leer gelassen.'),
};

/**
 * Reads what was given for these fields, or gives all problems. A field that was left blank is not among the values.
 * @param place The key under which the request has them, with which the path of each problem begins.
 */
export async function readFields(
  form: Record<string, FormField>,
  given: JsonObject,
  findFile: FindFile,
  place: string,
): Promise<{ values: JsonObject; files: FileRef[] } | { problems: Problem[] }> {
  const names = Object.keys(form);
  const expected = names.length
    ? phrase(`The fields are ${names.join(', ')}`, `Die Felder sind: ${names.join(', ')}`)
    : phrase('This workflow takes no input', 'Dieser Workflow nimmt keine Eingabe an');
  const problems: Problem[] = Object.keys(given)
    .filter((name) => !own(form, name))
    .map((name) => ({
      path: formatPath([place, name]),
      message: phrase(
        `is no field of the form. ${en(expected)}`,
        `ist kein Feld des Formulars. ${de(expected)}`,
      ),
    }));
  const values: JsonObject = {};
  const files: FileRef[] = [];
  for (const [name, field] of Object.entries(form)) {
    const entry = await readEntry(findFile, field, own(given, name) ?? null);
    if ('problem' in entry) problems.push(...toProblems(issuesAt([place, name], entry)));
    else if (entry.value !== undefined) {
      values[name] = entry.value;
      files.push(...(entry.files ?? []));
    }
  }
  return problems.length ? { problems } : { values, files };
}

/** The values that a schedule or a webhook would give, for when a person or another run starts the workflow. */
function defaultsOf({ type }: Trigger, now: Date): JsonObject {
  if (type === 'schedule') return { scheduled_at: now.toISOString() };
  return type === 'webhook' ? { body: {}, query: {} } : {};
}

/** Reads the form of a trigger as it was filled in, or gives all its problems. */
export async function readForm(
  plan: Plan,
  given: JsonObject,
  findFile: FindFile,
  now: Date,
): Promise<Pick<NewRun, 'input' | 'fields' | 'files'> | { problems: Problem[] }> {
  const form = fieldsOfTrigger(plan.workflow.trigger);
  const defaults = defaultsOf(plan.workflow.trigger, now);
  const read = await readFields(form, given, findFile, 'input');
  if ('problems' in read) return read;
  const fields: Fields = {};
  for (const name of Object.keys(form)) {
    const [value, usual] = [own(read.values, name), own(defaults, name)];
    if (value !== undefined) fields[name] = { value, origins: ['trigger'] };
    else fields[name] = usual === undefined ? leftBlank : { value: usual, origins: [] };
  }
  return { input: read.values, fields, files: read.files };
}
