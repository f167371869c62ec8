import { distance } from 'fastest-levenshtein';
import { z } from 'zod';
import { formatPath, type Path, type Problem } from './problems.ts';

export type Checked<T> = { ok: true; value: T } | { ok: false; problems: Problem[] };

/** A problem whose path is still a list. */
export interface Issue {
  path: Path;
  message: string;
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
  const result = schema.safeParse(value, { error: describeIssue });
  return { data: result.data, issues: result.error?.issues.flatMap((issue) => flatten(issue, [])) ?? [] };
}

export function toProblems(issues: readonly Issue[]): Problem[] {
  const problems = issues.map(({ path, message }) => ({ path: formatPath(path), message }));
  return [...new Map(problems.map((problem) => [`${problem.path}\n${problem.message}`, problem])).values()];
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
export function didYouMean(given: string, candidates: Iterable<string>, remedy: string): string {
  const match = closest(given, candidates);
  return match === undefined ? remedy : `Did you mean "${match}"?`;
}

const typeNames: Partial<Record<string, string>> = {
  string: 'text',
  number: 'a number',
  bigint: 'a number',
  int: 'a whole number',
  integer: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  tuple: 'a list',
  object: 'an object',
  record: 'an object',
};

export function describeType(type: string): string {
  return typeNames[type] ?? type;
}

export function describeTypeOf(value: unknown): string {
  if (value === null) return 'null';
  if (typeof value === 'boolean') return 'a boolean';
  return describeType(Array.isArray(value) ? 'array' : typeof value);
}

// Zod shows an issue's schema only while wording it, so the allowed keys are noted then.
const allowedKeys = new WeakMap<string[], string[]>();

function describeIssue(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'invalid_type':
      return describeWrongType(issue.expected, issue.input);
    case 'invalid_value':
      return describeOptions(issue.values, issue.input);
    case 'too_small':
      if (issue.minimum === 1 && ['string', 'array'].includes(issue.origin)) return 'must not be empty';
      return describeBound(issue.inclusive === false ? 'more than' : 'at least', issue.minimum, issue.origin);
    case 'too_big':
      return describeBound(issue.inclusive === false ? 'less than' : 'at most', issue.maximum, issue.origin);
    case 'invalid_format':
      return issue.format === 'regex'
        ? `must match ${issue.pattern ?? ''}`
        : `must be a valid ${issue.format}`;
    case 'unrecognized_keys':
      if (issue.inst instanceof z.ZodObject) allowedKeys.set(issue.keys, Object.keys(issue.inst.shape));
      return undefined;
    case 'invalid_union': {
      if (issue.input === undefined) return 'is required';
      const { inst, input } = issue;
      if (!(inst instanceof z.ZodDiscriminatedUnion)) return 'has none of the allowed forms';
      const key = inst.def.discriminator;
      return describeOptions([...(inst._zod.propValues[key] ?? [])], (input as Record<string, unknown>)[key]);
    }
    default:
      return undefined;
  }
}

function describeWrongType(expected: string, given: unknown): string {
  if (given === undefined) return 'is required';
  if (typeof given === 'bigint' && ['number', 'int'].includes(expected)) return 'is too large';
  if (typeof given === 'number' && ['number', 'int'].includes(expected))
    return `must be ${describeType(expected)}`;
  const needsQuotes = expected === 'string' && typeof given !== 'object';
  return `must be ${describeType(expected)}, not ${describeTypeOf(given)}${needsQuotes ? '. Put it in quotes' : ''}`;
}

function describeOptions(values: readonly unknown[], given: unknown): string {
  const options = values.filter((value) => value !== undefined).map(String);
  const allowed = options.length === 1 ? options.join('') : `one of ${options.join(', ')}`;
  if (given === undefined) return `is required: ${allowed}`;
  const match = typeof given === 'string' ? closest(given, options) : undefined;
  return `must be ${allowed}${match === undefined ? '' : `. Did you mean "${match}"?`}`;
}

function describeBound(relation: string, bound: number | bigint, origin: string): string {
  const amount = `${relation} ${bound.toLocaleString('en')}`;
  if (origin === 'string') return `must have ${amount} characters`;
  return origin === 'array' ? `must have ${amount} items` : `must be ${amount}`;
}

function flatten(issue: z.core.$ZodIssue, parent: Path): Issue[] {
  const path = [...parent, ...issue.path];
  switch (issue.code) {
    case 'unrecognized_keys':
      return issue.keys.map((key) => describeUnknownKey(key, allowedKeys.get(issue.keys) ?? [], path));
    case 'invalid_key':
      return issue.issues.map(({ message }) => ({ path, message: `this name ${message}` }));
    case 'invalid_union':
      return issue.errors.length ? flattenUnion(issue.errors, path) : [{ path, message: issue.message }];
    default:
      return [{ path, message: issue.message }];
  }
}

function describeUnknownKey(key: string, allowed: string[], parent: Path): Issue {
  // YAML reads `{ token:abc }` as one key, which then holds the secret.
  const [name = key, value] = key.split(/[:=\s]/, 2);
  if (value !== undefined && allowed.includes(name)) {
    return { path: [...parent, name], message: 'needs a colon and a space before its value' };
  }
  const remedy = allowed.length ? `The keys here are ${allowed.join(', ')}` : 'Remove it';
  return { path: [...parent, key], message: `is not a known key. ${didYouMean(key, allowed, remedy)}` };
}

/** Reports the mistakes of the form that was meant: among those of the right type, the nearest. */
function flattenUnion(forms: z.core.$ZodIssue[][], path: Path): Issue[] {
  const expectations = forms.map(([first]) => {
    if (first?.path.length !== 0) return undefined;
    if (first.code === 'invalid_type') return describeType(first.expected);
    return first.code === 'invalid_value' ? first.values.map(String).join(', ') : undefined;
  });
  const [meant] = forms.filter((_, index) => !expectations[index]).sort((a, b) => a.length - b.length);
  if (meant) return meant.flatMap((issue) => flatten(issue, path));
  if (forms[0]?.[0]?.message.startsWith('is required')) return [{ path, message: 'is required' }];
  return [{ path, message: `must be ${[...new Set(expectations)].join(', or ')}` }];
}
