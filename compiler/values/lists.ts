import { toProblems, type Issue } from '../../schemas/check.ts';
import type { ItemField } from '../../schemas/definitions/fields.ts';
import { isJsonObject, own, parseForeignJson, type Json, type JsonObject } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import { describeProblems, type Path } from '../../schemas/problems.ts';
import { quote } from './text.ts';

/** Why a value was not understood. For a list, `inside` has the same problems, each at its item and field. */
export interface Misreading {
  problem: Phrase;
  /** The field needs a value, and was left blank. */
  isMissing?: true;
  inside?: ValueIssue[];
}

type ValueIssue = Issue & Pick<Misreading, 'isMissing'>;

/** The problems of a value that stands at `path`. */
export function issuesAt(path: Path, { problem, isMissing, inside }: Misreading): ValueIssue[] {
  return (
    inside?.map((issue) => ({ ...issue, path: [...path, ...issue.path] })) ?? [
      { path, message: problem, isMissing },
    ]
  );
}

/** Command lines and many models give a list as JSON text. Anything else is passed on as it is. */
export function listIn(raw: Json): Json {
  if (typeof raw !== 'string' || !raw.trimStart().startsWith('[')) return raw;
  try {
    return parseForeignJson(raw, limits.containersPerBody);
  } catch {
    return raw;
  }
}

type ReadField = (field: ItemField, raw: Json) => { value?: Json } | Misreading;

/** Every item gets every field, in the declared order. One that was left blank is null. */
export function readList(
  fields: Record<string, ItemField>,
  raw: Json,
  readField: ReadField,
): { value: JsonObject[] } | Misreading {
  const given = listIn(raw);
  const names = Object.keys(fields).join(', ');
  if (!Array.isArray(given))
    return {
      problem: phrase(
        `must be a list of objects with ${names}, not ${en(quote(raw))}`,
        `Erwartet wird eine Liste von Objekten mit ${names}, nicht ${de(quote(raw))}`,
      ),
    };
  if (given.length > limits.itemsPerField) {
    const [count, most] = [given.length, limits.itemsPerField];
    return {
      problem: phrase(
        `has ${count.toLocaleString('en')} items, and takes at most ${most.toLocaleString('en')}`,
        `Die Liste hat ${count.toLocaleString('de')} Einträge. Bitte geben Sie höchstens ${most.toLocaleString('de')} an`,
      ),
    };
  }

  const value: JsonObject[] = [];
  const issues: ValueIssue[] = [];
  for (const [index, item] of given.entries()) {
    if (issues.length >= limits.problemsPerField) break;
    if (!isJsonObject(item)) {
      issues.push({
        path: [index],
        message: phrase(
          `must be an object with ${names}, not ${en(quote(item))}`,
          `Erwartet wird ein Objekt mit ${names}, nicht ${de(quote(item))}`,
        ),
      });
      continue;
    }
    const unknown = Object.keys(item).filter((name) => !own(fields, name));
    for (const name of unknown.slice(0, limits.problemsPerField))
      issues.push({
        path: [index, name],
        message: phrase(
          `is no field of this list. The fields are ${names}`,
          `ist kein Feld dieser Liste. Die Felder sind ${names}`,
        ),
      });
    const entries = Object.entries(fields).map(([name, field]) => {
      const read = readField(field, own(item, name) ?? null);
      if ('problem' in read)
        issues.push({ path: [index, name], message: read.problem, isMissing: read.isMissing });
      return [name, 'value' in read ? (read.value ?? null) : null] as const;
    });
    value.push(Object.fromEntries(entries));
  }
  const inside = issues.slice(0, limits.problemsPerField);
  return inside.length ? { problem: describeProblems(toProblems(inside)), inside } : { value };
}
