import type { Field, FormField } from '../../schemas/definitions/fields.ts';
import type { Json } from '../../schemas/json.ts';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import { isEmpty } from '../rules.ts';
import { readBoolean } from './booleans.ts';
import { readDate } from './dates.ts';
import { readIban } from './iban.ts';
import { listIn, readList, type Misreading } from './lists.ts';
import { readNumber } from './numbers.ts';
import { aboutValue, fold, printValue, quote, type Reading } from './text.ts';

/** Reads a value as people type it. A file is passed on as it is: only the store can check it. */
export function readValue(field: Field, raw: Json): { value: Json } | Misreading {
  switch (field.type) {
    case 'text':
      return readText(raw);
    case 'number':
      return readNumber(raw);
    case 'boolean':
      return readBoolean(raw);
    case 'date':
      return readDate(raw);
    case 'email':
      return readEmail(raw);
    case 'iban':
      return readIban(raw);
    case 'list':
      return readList(field.items ?? {}, raw, readFormValue);
    case 'choice':
      return readChoice(raw, field.options ?? []);
    case 'json':
    case 'file':
    case 'files':
      return { value: raw };
  }
}

const whenBlank = (german: string) => phrase('is required', german);

const blankProblem = whenBlank('Bitte füllen Sie dieses Feld aus');

const blankProblems: Partial<Record<FormField['type'], Phrase>> = {
  number: whenBlank('Bitte geben Sie eine Zahl ein, etwa 1428 oder 1.428,50'),
  boolean: whenBlank('Bitte antworten Sie mit Ja oder Nein'),
  date: whenBlank('Bitte geben Sie ein Datum ein, etwa 3.4.2027'),
  email: whenBlank('Bitte geben Sie eine E-Mail-Adresse ein, etwa name@example.com'),
  choice: whenBlank('Bitte wählen Sie einen Eintrag aus der Liste'),
  file: whenBlank('Bitte wählen Sie eine Datei'),
  files: whenBlank('Bitte wählen Sie mindestens eine Datei'),
  list: whenBlank('Bitte geben Sie mindestens einen Eintrag an'),
};

const notAgreed = phrase('must be agreed to', 'Bitte stimmen Sie zu, um fortzufahren');

export function blankProblemOf({ type, mustBeTrue }: FormField): Phrase {
  return mustBeTrue ? whenBlank(de(notAgreed)) : (blankProblems[type] ?? blankProblem);
}

/** Whether a form counts this as no answer. */
export function isLeftBlank({ type, required }: FormField, raw: Json): boolean {
  // An empty list is a value that a program may well mean.
  if (Array.isArray(raw) && (type === 'json' || (type === 'list' && !required))) return false;
  return isEmpty(typeof raw === 'string' ? raw.trim() : raw);
}

/** As `readValue`, with the rules of a form. An optional field that is left blank gives no value. */
export function readFormValue(field: FormField, raw: Json): { value?: Json } | Misreading {
  const given = field.type === 'list' ? listIn(raw) : raw;
  if (isLeftBlank(field, given))
    return field.required || field.mustBeTrue ? { problem: blankProblemOf(field), isMissing: true } : {};
  const read = readValue(field, given);
  return field.mustBeTrue && 'value' in read && read.value !== true ? { problem: notAgreed } : read;
}

function readText(raw: Json): Reading<string> {
  if (typeof raw === 'object')
    return {
      problem: phrase(
        `must be text, not ${en(quote(raw))}`,
        `Erwartet wird ein Text, nicht ${de(quote(raw))}`,
      ),
    };
  return { value: printValue(raw).trim().replace(/\r\n?/g, '\n').normalize('NFC') };
}

const atom = String.raw`[\p{L}\p{M}\p{N}!#$%&'*+/=?^_\x60{|}~-]+`;
const label = String.raw`(?!-)[\p{L}\p{M}\p{N}-]+(?<!-)`;
const address = new RegExp(String.raw`^${atom}(?:\.${atom})*@${label}(?:\.${label})+$`, 'u');

function readEmail(raw: Json): Reading<string> {
  const text = typeof raw === 'string' && raw.length <= 1000 ? raw.trim().normalize('NFC') : '';
  // A bare name may hold no "@": "a@b.de, C <c@d.de>" is two addresses and must not lose one.
  const bracketed = /^(?:"[^"]*" *|[^<>@"]*)<([^<>]*)>$/.exec(text)?.[1];
  const value = (bracketed ?? text).trim().replace(/^mailto:/i, '');
  return value.length <= 254 && address.test(value)
    ? { value }
    : {
        problem: aboutValue(
          raw,
          'is not one email address. Write it like name@example.com',
          'ist keine einzelne E-Mail-Adresse. Bitte geben Sie genau eine ein, etwa name@example.com',
        ),
      };
}

function readChoice(raw: Json, options: readonly string[]): Reading<string> {
  if (typeof raw !== 'object') {
    const text = printValue(raw).trim();
    const loosely = (option: string) => fold(option).replace(/\s+/g, ' ');
    const given = loosely(text);
    const alike = options.filter((option) => loosely(option) === given);
    const value =
      alike.length === 1 ? alike[0] : alike.find((option) => option.normalize() === text.normalize());
    if (value !== undefined) return { value };
  }
  const listed = options.slice(0, 20).join(', ') + (options.length > 20 ? ', …' : '');
  return {
    problem: aboutValue(
      raw,
      `is not one of the options. Choose from ${listed}`,
      `steht nicht zur Auswahl. Bitte wählen Sie aus: ${listed}`,
    ),
  };
}
