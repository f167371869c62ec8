import { createHash } from 'node:crypto';
import { excessOf } from '../../compiler/values/files.ts';
import { issuesAt } from '../../compiler/values/lists.ts';
import { blankProblemOf } from '../../compiler/values/read.ts';
import { readEntry } from '../../engine/form.ts';
import { holdsFiles, type FormField } from '../../schemas/definitions/fields.ts';
import { isJsonObject, own, parseForeignJson, type Json, type JsonObject } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { de, en, phrase, phraseOf, type Phrase } from '../../schemas/phrase.ts';
import type { Path } from '../../schemas/problems.ts';
import { flawOf } from '../files.ts';
import { readInput } from '../runs/input.ts';
import type { ApiServices } from '../services.ts';
import type { Entrance } from './addresses.ts';
import { idempotencyKeyOf } from './start.ts';
import { startWithUploads, type FieldUpload } from './uploads.ts';

export type PublicForm = Entrance<'public_form'>;

export interface Submission {
  values: JsonObject;
  uploads: FieldUpload[];
  /** The values are an HTML form's: all are text, and a box without a tick is left out. */
  isTyped: boolean;
  /** New with each loading of the page, and so the same for a double click. */
  pageId?: string;
  idempotencyKey?: string;
}

export interface FieldProblem {
  /** The field's name and, within a list, the item's index and the name of its field. */
  path: Path;
  /** Lets a page word a blank or unknown field in its own way. */
  kind: 'unknown' | 'missing' | 'unreadable';
  message: Phrase;
}

type Checked = { value: Json } | { problems: FieldProblem[] };

const unreadable = (path: Path, message: Phrase): Checked => ({
  problems: [{ path, kind: 'unreadable', message }],
});
const isBlank = (value: Json) => value === null || (typeof value === 'string' && !value.trim());
const noFile = () => Promise.resolve(undefined);

/** Starts a run, unless this is a repeat. With problems, nothing is stored. */
export async function submitForm(
  services: ApiServices,
  form: PublicForm,
  submission: Submission,
): Promise<FieldProblem[]> {
  const { fields } = form.trigger;
  const named = new Set([...Object.keys(submission.values), ...submission.uploads.map(({ field }) => field)]);
  const problems = [...named]
    .filter((name) => !own(fields, name))
    .map((field): FieldProblem => ({
      path: [field],
      kind: 'unknown',
      message: phrase('is no field of the form', 'Dieses Feld gibt es im Formular nicht'),
    }));
  const values: JsonObject = {};
  for (const [name, field] of Object.entries(fields)) {
    const checked = await checkField(name, field, submission);
    if ('value' in checked) values[name] = checked.value;
    else problems.push(...checked.problems);
  }
  if (problems.length === 0) await startOnce(services, form, { ...submission, values });
  return problems;
}

async function checkField(
  name: string,
  field: FormField,
  { values, uploads, isTyped }: Submission,
): Promise<Checked> {
  const path = [name];
  const files = uploads.filter((upload) => upload.field === name);
  const given = own(values, name) ?? null;
  if (holdsFiles(field)) {
    // Never an id: it would let a stranger put one of the owner's files into a run.
    if (!isBlank(given))
      return unreadable(
        path,
        phrase(
          'takes an upload. Send it as multipart/form-data',
          'Das Feld erwartet eine hochgeladene Datei. Senden Sie sie als multipart/form-data',
        ),
      );
    const flaw = excessOf(field, files.length) ?? files.map(flawOf).find(Boolean);
    if (flaw) return unreadable(path, flaw);
    if (files.length > 0 || !field.required) return { value: null };
    return { problems: [{ path, kind: 'missing', message: blankProblemOf(field) }] };
  }
  if (files.length) return unreadable(path, phrase('takes no file', 'Das Feld nimmt keine Datei an'));
  const checked = isTyped ? fromHtmlForm(field, given, path) : { value: given };
  if ('problems' in checked) return checked;
  const entry = await readEntry(noFile, field, checked.value);
  if (!('problem' in entry)) return checked;
  const problems = issuesAt(path, entry).map(({ isMissing, ...issue }): FieldProblem => ({
    ...issue,
    kind: isMissing ? 'missing' : 'unreadable',
  }));
  return { problems };
}

/** An HTML form sends JSON as text, and leaves out a box without a tick. */
function fromHtmlForm({ type, items = {} }: FormField, value: Json, path: Path): Checked {
  if (type === 'boolean') return { value: value ?? false };
  if (type === 'list' && Array.isArray(value) && value.every(isJsonObject)) {
    const read = value.map((item) => ({ ...item }));
    for (const [index, item] of read.entries()) {
      for (const [name, field] of Object.entries(items)) {
        const checked = fromHtmlForm(field, own(item, name) ?? null, [...path, index, name]);
        if ('problems' in checked) return checked;
        item[name] = checked.value;
      }
    }
    return { value: read };
  }
  if (type !== 'json' || typeof value !== 'string' || isBlank(value)) return { value };
  try {
    return { value: parseForeignJson(value, limits.containersPerBody) };
  } catch (error) {
    return unreadable(
      path,
      phrase(
        `is not valid JSON: ${en(phraseOf(error))}`,
        `Die Eingabe ist kein gültiges JSON: ${de(phraseOf(error))}`,
      ),
    );
  }
}

/** The content counts too: whoever goes back, changes something and sends it again means a second run. */
function keyOf(
  { installation }: PublicForm,
  { values, uploads, pageId, idempotencyKey }: Submission,
): string | undefined {
  if (idempotencyKey) return idempotencyKeyOf(installation, 'header', idempotencyKey);
  if (!pageId) return undefined;
  const files = uploads.map(({ field, name, bytes }) => [
    field,
    name,
    createHash('sha256').update(bytes).digest('hex'),
  ]);
  return idempotencyKeyOf(installation, 'page', pageId, values, files);
}

async function startOnce(services: ApiServices, form: PublicForm, submission: Submission): Promise<void> {
  const { uploads, values } = submission;
  await startWithUploads(services, form, { uploads, idempotencyKey: keyOf(form, submission) }, (stored) => {
    const ids = new Map<string, string[]>();
    for (const [field, { id }] of stored) ids.set(field, [...(ids.get(field) ?? []), id]);
    const files = new Map(stored.map(([, file]) => [file.id, file]));
    const given = { ...values, ...Object.fromEntries(ids) };
    return readInput(form.plan, given, (id) => Promise.resolve(files.get(id)));
  });
}
