import { distance } from 'fastest-levenshtein';
import { z } from 'zod';
import { de, distinctPhrases, en, phrase, verbatim, type Phrase } from './phrase.ts';
import { formatPath, sentences, type Path, type Problem } from './problems.ts';
import { attachPhrase, phraseOfIssue } from './saying.ts';

export type Checked<T> = { ok: true; value: T } | { ok: false; problems: Problem[] };

/** A problem whose path is still a list. */
export interface Issue {
  path: Path;
  message: Phrase;
  codeLine?: number;
}

/** Parses with plain messages. They never repeat a given value, since it may be a secret. */
export function checkShape<S extends z.ZodType>(schema: S, value: unknown): Checked<z.output<S>> {
  const { data, issues } = inspectShape(schema, value);
  return issues.length
    ? { ok: false, problems: toProblems(issues) }
    : { ok: true, value: data as z.output<S> };
}

export function inspectShape<S extends z.ZodType>(
  schema: S,
  value: unknown,
): { data?: z.output<S>; issues: Issue[] } {
  const result = schema.safeParse(value, { error: (issue) => attachPhrase(issue, describeIssue(issue)) });
  return { data: result.data, issues: result.error?.issues.flatMap((issue) => flatten(issue, [])) ?? [] };
}

export function toProblems(issues: readonly Issue[]): Problem[] {
  const problems = issues.map(({ path, message, codeLine }) => ({
    path: formatPath(path),
    message,
    ...(codeLine && { codeLine }),
  }));
  return [
    ...new Map(problems.map((problem) => [`${problem.path}\n${en(problem.message)}`, problem])).values(),
  ];
}

/** The candidate that `given` most likely misspells. */
export function closest(given: string, candidates: Iterable<string>): string | undefined {
  const word = given.toLowerCase();
  const letters = (text: string) => text.split('').sort().join('');
  let best: string | undefined;
  let bound = Math.min(3, Math.floor(word.length / 3)) + 1;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - word.length) >= bound) continue;
    const other = candidate.toLowerCase();
    let edits = distance(word, other);
    // Two swapped letters are one slip.
    if (edits === 2 && letters(word) === letters(other)) edits = 1;
    if (edits < bound) [best, bound] = [candidate, edits];
  }
  return best;
}

/** A question to end a message with, or else the given remedy. */
export function didYouMean(given: string, candidates: Iterable<string>, remedy: Phrase): Phrase {
  const match = closest(given, candidates);
  return match === undefined ? remedy : suggest(match);
}

const suggest = (match: string) => phrase(`Did you mean "${match}"?`, `Meinten Sie „${match}“?`);

const aNumber = phrase('a number', 'eine Zahl');
const aWholeNumber = phrase('a whole number', 'eine ganze Zahl');
const aList = phrase('a list', 'eine Liste');
const anObject = phrase('an object', 'ein Objekt');

const typeNames: Partial<Record<string, Phrase>> = {
  string: phrase('text', 'Text'),
  number: aNumber,
  bigint: aNumber,
  int: aWholeNumber,
  integer: aWholeNumber,
  boolean: phrase('true or false', 'true oder false'),
  array: aList,
  tuple: aList,
  object: anObject,
  record: anObject,
};

/** The German is the same in the nominative and the accusative. */
export function describeType(type: string): Phrase {
  return typeNames[type] ?? verbatim(type);
}

export function describeTypeOf(value: unknown): Phrase {
  if (value === null) return describeType('null');
  if (typeof value === 'boolean') return phrase('a boolean', 'true oder false');
  return describeType(Array.isArray(value) ? 'array' : typeof value);
}

const required = phrase('is required', 'ist erforderlich');

// Zod shows an issue's schema only while wording it, so the allowed keys are noted then.
const allowedKeys = new WeakMap<string[], string[]>();

function describeIssue(issue: z.core.$ZodRawIssue): Phrase {
  switch (issue.code) {
    case 'invalid_type':
      return describeWrongType(issue.expected, issue.input);
    case 'invalid_value':
      return describeOptions(issue.values, issue.input);
    case 'too_small': {
      if (issue.minimum === 1 && ['string', 'array'].includes(issue.origin))
        return phrase('must not be empty', 'darf nicht leer sein');
      const relation =
        issue.inclusive === false
          ? phrase('more than', 'muss mehr als')
          : phrase('at least', 'muss mindestens');
      return describeBound(relation, issue.minimum, issue.origin);
    }
    case 'too_big':
      return issue.inclusive === false
        ? describeBound(phrase('less than', 'muss weniger als'), issue.maximum, issue.origin)
        : describeBound(phrase('at most', 'darf höchstens'), issue.maximum, issue.origin);
    case 'invalid_format':
      return issue.format === 'regex'
        ? phrase(`must match ${issue.pattern ?? ''}`, `muss zum Muster ${issue.pattern ?? ''} passen`)
        : describeFormat(issue.format);
    case 'not_multiple_of':
      return phrase(
        `Invalid number: must be a multiple of ${issue.divisor}`,
        `muss ein Vielfaches von ${issue.divisor.toLocaleString('de')} sein`,
      );
    case 'unrecognized_keys':
      if (issue.inst instanceof z.ZodObject) allowedKeys.set(issue.keys, Object.keys(issue.inst.shape));
      return invalid;
    case 'invalid_union': {
      if (issue.input === undefined) return required;
      const { inst, input } = issue;
      if (!(inst instanceof z.ZodDiscriminatedUnion))
        return phrase('has none of the allowed forms', 'hat keine der erlaubten Formen');
      const key = inst.def.discriminator;
      return describeOptions([...(inst._zod.propValues[key] ?? [])], (input as Record<string, unknown>)[key]);
    }
    default:
      return invalid;
  }
}

const invalid = phrase('Invalid input', 'ist ungültig');

const formatNames: Partial<Record<string, Phrase>> = {
  email: phrase('a valid email', 'eine gültige E-Mail-Adresse'),
  url: phrase('a valid url', 'eine gültige URL'),
  date: phrase('a valid date', 'ein gültiges Datum'),
  datetime: phrase('a valid datetime', 'ein gültiges Datum mit Uhrzeit'),
};

function describeFormat(format: string): Phrase {
  return mustBe(formatNames[format] ?? phrase(`a valid ${format}`, `im Format ${format}`));
}

const mustBe = (what: Phrase) => phrase(`must be ${en(what)}`, `muss ${de(what)} sein`);

function describeWrongType(expected: string, given: unknown): Phrase {
  if (given === undefined) return required;
  const wantsNumber = ['number', 'int'].includes(expected);
  if (typeof given === 'bigint' && wantsNumber) return phrase('is too large', 'ist zu groß');
  const demand = mustBe(describeType(expected));
  if (typeof given === 'number' && wantsNumber) return demand;
  const found = describeTypeOf(given);
  const misfit = phrase(`${en(demand)}, not ${en(found)}`, `${de(demand)}, nicht ${de(found)}`);
  if (expected !== 'string' || typeof given === 'object') return misfit;
  return sentences(misfit, phrase('Put it in quotes', 'Setzen Sie den Wert in Anführungszeichen'));
}

function describeOptions(values: readonly unknown[], given: unknown): Phrase {
  const options = values.filter((value) => value !== undefined).map(String);
  const listed = options.join(', ');
  const isOne = options.length === 1;
  if (given === undefined)
    return phrase(
      `is required: ${isOne ? '' : 'one of '}${listed}`,
      `ist erforderlich: ${isOne ? '' : 'einer der Werte '}${listed}`,
    );
  const demand = isOne
    ? mustBe(verbatim(listed))
    : phrase(`must be one of ${listed}`, `muss einer dieser Werte sein: ${listed}`);
  const match = typeof given === 'string' ? closest(given, options) : undefined;
  return match === undefined ? demand : sentences(demand, suggest(match));
}

/** The German of `relation` holds the verb, which differs between an upper and a lower bound. */
function describeBound(relation: Phrase, bound: number | bigint, origin: string): Phrase {
  const amount = phrase(
    `${en(relation)} ${bound.toLocaleString('en')}`,
    `${de(relation)} ${bound.toLocaleString('de')}`,
  );
  if (origin === 'string') return phrase(`must have ${en(amount)} characters`, `${de(amount)} Zeichen haben`);
  if (origin === 'array')
    return phrase(
      `must have ${en(amount)} items`,
      `${de(amount)} ${bound === 1 ? 'Eintrag' : 'Einträge'} haben`,
    );
  return phrase(`must be ${en(amount)}`, `${de(amount)} sein`);
}

function flatten(issue: z.core.$ZodIssue, parent: Path): Issue[] {
  const path = [...parent, ...issue.path];
  if (issue.code === 'unrecognized_keys')
    return issue.keys.map((key) => describeUnknownKey(key, allowedKeys.get(issue.keys) ?? [], path));
  if (issue.code === 'invalid_key')
    return issue.issues
      .map(phraseOfIssue)
      .map((flaw) => ({ path, message: phrase(`this name ${en(flaw)}`, `dieser Name ${de(flaw)}`) }));
  if (issue.code === 'invalid_union' && issue.errors.length) return flattenUnion(issue.errors, path);
  return [{ path, message: phraseOfIssue(issue) }];
}

function describeUnknownKey(key: string, allowed: string[], parent: Path): Issue {
  // YAML reads `{ token:abc }` as one key, which then holds the secret.
  const [name = key, value] = key.split(/[:=\s]/, 2);
  if (value !== undefined && allowed.includes(name)) {
    const message = phrase(
      'needs a colon and a space before its value',
      'braucht vor dem Wert einen Doppelpunkt und ein Leerzeichen',
    );
    return { path: [...parent, name], message };
  }
  const remedy = allowed.length
    ? phrase(`The keys here are ${allowed.join(', ')}`, `Möglich sind hier ${allowed.join(', ')}`)
    : phrase('Remove it', 'Entfernen Sie ihn');
  const unknown = phrase('is not a known key', 'ist kein bekannter Schlüssel');
  return { path: [...parent, key], message: sentences(unknown, didYouMean(key, allowed, remedy)) };
}

/** Reports the mistakes of the form that was meant: among those of the right type, the nearest. */
function flattenUnion(forms: z.core.$ZodIssue[][], path: Path): Issue[] {
  const expectations = forms.map(([first]) => {
    if (first?.path.length !== 0) return undefined;
    if (first.code === 'invalid_type') return describeType(first.expected);
    return first.code === 'invalid_value' ? verbatim(first.values.map(String).join(', ')) : undefined;
  });
  const [meant] = forms.filter((_, index) => !expectations[index]).sort((a, b) => a.length - b.length);
  if (meant) return meant.flatMap((issue) => flatten(issue, path));
  if (forms[0]?.[0]?.message.startsWith(en(required))) return [{ path, message: required }];
  const allowed = distinctPhrases(expectations.filter((expectation) => expectation !== undefined));
  return [{ path, message: mustBe(phrase(allowed.map(en).join(', or '), allowed.map(de).join(' oder '))) }];
}
