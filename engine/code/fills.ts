import { ValueError } from '../../compiler/errors.ts';
import { readFiles } from '../../compiler/values/files.ts';
import { issuesAt, readList, type Misreading } from '../../compiler/values/lists.ts';
import { readFormValue, readValue } from '../../compiler/values/read.ts';
import { quote } from '../../compiler/values/text.ts';
import { holdsFiles, type Field, type FileRef, type ItemField } from '../../schemas/definitions/fields.ts';
import { isJsonObject, own, type Json } from '../../schemas/json.ts';
import { de, en, joinPhrases, phrase, type Phrase } from '../../schemas/phrase.ts';
import { formatPath } from '../../schemas/problems.ts';

export type Filled = Record<string, { value: Json } | { noValue: Phrase }>;

const problemsShown = 5;

/** Text that a person has typed is trimmed. Text that code has made is meant as it is, such as a line of fixed width. */
const isMadeText = ({ type }: Field, raw: Json) => type === 'text' && typeof raw === 'string';

function readItem(field: ItemField, raw: Json) {
  return isMadeText(field, raw) && raw !== '' ? { value: raw } : readFormValue(field, raw);
}

async function readFill(field: Field, raw: Json, files: FileRef[]): Promise<{ value: Json } | Misreading> {
  if (isMadeText(field, raw)) return { value: raw };
  if (field.type === 'list') return readList(field.items ?? {}, raw, readItem);
  if (!holdsFiles(field)) return readValue(field, raw);
  const read = await readFiles(field, raw, (id) => Promise.resolve(files.find((file) => file.id === id)));
  if ('value' in read) return { value: read.value };
  return {
    problem:
      field.type === 'file'
        ? phrase('needs one file of this run', 'braucht eine Datei dieses Laufs')
        : phrase(
            'needs a short list of files of this run',
            'braucht eine kurze Liste von Dateien dieses Laufs',
          ),
  };
}

/** Takes the declared fields from what the code has returned. Throws a `ValueError` if they do not fit. */
export async function readFills(
  fills: Record<string, Field>,
  result: Json,
  files: FileRef[],
): Promise<Filled> {
  const names = Object.keys(fills);
  if (names.length === 0) return {};
  if (!isJsonObject(result)) {
    const given = result === null ? phrase('nothing', 'nichts') : quote(result);
    throw new ValueError(
      phrase(
        `it returns ${en(given)}. End it with: return { ${names.join(', ')} }`,
        `Sein Ergebnis ist ${de(given)}. Beenden Sie ihn mit: return { ${names.join(', ')} }`,
      ),
    );
  }
  const filled: Filled = {};
  const problems: Phrase[] = [];
  for (const [name, field] of Object.entries(fills)) {
    const raw = own(result, name);
    // A misspelt name gives undefined, and must not pass for "no value".
    if (raw === undefined)
      problems.push(
        phrase(
          `its result has no "${name}". Give null for no value`,
          `In seinem Ergebnis fehlt „${name}“. Geben Sie null für „kein Wert“ zurück`,
        ),
      );
    else if (raw === null)
      filled[name] = {
        noValue: phrase('The code gave null for it.', 'Der Code hat dafür null zurückgegeben.'),
      };
    else {
      const read = await readFill(field, raw, files);
      if ('value' in read) filled[name] = read;
      else
        problems.push(
          ...issuesAt([name], read).map(({ path, message }) =>
            phrase(`"${formatPath(path)}": ${en(message)}`, `„${formatPath(path)}“: ${de(message)}`),
          ),
        );
    }
  }
  if (problems.length) throw new ValueError(joinPhrases(problems.slice(0, problemsShown), '; '));
  return filled;
}
