import type { Field, FileRef } from '../../schemas/definitions/fields.ts';
import { isJsonObject, type Json } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { phrase, type Phrase } from '../../schemas/phrase.ts';

/** The problem, if a field cannot hold this many files. */
export function excessOf({ type }: Field, count: number): Phrase | undefined {
  if (type === 'file')
    return count > 1 ? phrase('takes one file', 'Bitte wählen Sie genau eine Datei') : undefined;
  return count > limits.filesPerField
    ? phrase(
        `takes at most ${limits.filesPerField} files`,
        `Bitte wählen Sie höchstens ${limits.filesPerField} Dateien`,
      )
    : undefined;
}

/** Reads the value of a `file` or `files` field, in which each file is given by its id or whole. */
export async function readFiles(
  field: Field,
  raw: Json,
  find: (id: string) => Promise<FileRef | undefined>,
): Promise<{ value: Json; files: FileRef[] } | { problem: Phrase }> {
  const given = Array.isArray(raw) ? raw : [raw];
  const excess = excessOf(field, given.length);
  if (excess) return { problem: excess };
  const files: FileRef[] = [];
  for (const item of given) {
    const id = isJsonObject(item) ? item.id : item;
    const file = typeof id === 'string' ? await find(id.trim()) : undefined;
    if (!file)
      return {
        problem: phrase(
          'needs the id of a file that you uploaded with POST /files',
          'Die Datei wurde nicht gefunden. Bitte laden Sie sie erneut hoch',
        ),
      };
    files.push(file);
  }
  return { value: field.type === 'file' ? (files[0] ?? null) : files, files };
}
