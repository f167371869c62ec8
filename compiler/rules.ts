import type { Operator, Test } from '../schemas/definitions/rules.ts';
import type { ConditionStep } from '../schemas/definitions/steps.ts';
import type { Json } from '../schemas/json.ts';
import { de, en, phrase } from '../schemas/phrase.ts';
import { ValueError } from './errors.ts';
import { describeAbsence, follow, lookUp, splitPath, type Scope } from './scope.ts';
import { spendOnSearch } from './slice.ts';
import { namesUsedBy } from './templates/references.ts';
import { render } from './templates/render.ts';
import { asText, equals, order } from './values/compare.ts';
import { looksLikeNumber, readDecimal } from './values/numbers.ts';
import { asSentence, quote, type Reading } from './values/text.ts';

export function choosePath(
  { rules, otherwise }: ConditionStep,
  scope: Scope,
): { next: string | undefined; exit: string } {
  const index = rules.findIndex((rule) => matches(rule, scope));
  return { next: rules[index]?.next ?? otherwise, exit: index < 0 ? 'otherwise' : `rules.${index}` };
}

/**
 * Whether the `when` of an approval asks for a person. A country that nobody could read is "not DE" here,
 * since the write would otherwise go out unasked.
 */
export function asksForApproval(when: Test, scope: Scope): boolean {
  return matches(when, scope, { emptyDiffers: true });
}

/** `all` and `any` stop at the first test that decides, so an earlier test can guard a later one. */
export function matches(
  { all, any, field = '', op = 'not_empty', value = null }: Test,
  scope: Scope,
  options = { emptyDiffers: false },
): boolean {
  if (all) return all.every((test) => matches(test, scope, options));
  if (any) return any.some((test) => matches(test, scope, options));

  const path = splitPath(field);
  const actual = follow(lookUp(path[0] ?? '', scope), path.slice(1)) ?? null;
  if (op === 'empty' || op === 'not_empty') return isEmpty(actual) === (op === 'empty');
  if (isEmpty(actual)) {
    if (!isOrdering(op)) return options.emptyDiffers && (op === 'ne' || op === 'not_contains');
    const absence = asSentence(describeAbsence(path, scope));
    throw new ValueError(
      phrase(
        `${en(absence)} It cannot be compared with "${op}": put an "empty" rule before this one.`,
        `${de(absence)} Ein Vergleich mit „${op}“ ist so nicht möglich: Setzen Sie eine Regel mit „empty“ vor diese.`,
      ),
    );
  }

  const expected = render(value, scope) ?? null;
  const verdict = compare(op, actual, expected, scope);
  if ('value' in verdict) return verdict.value;
  throw new ValueError(
    phrase(
      `"${field}" cannot be compared with ${en(quote(value))}: ${en(verdict.problem)}.`,
      `„${field}“ und ${de(quote(value))} lassen sich nicht vergleichen: ${de(verdict.problem)}.`,
    ),
  );
}

export function namesTestedBy({ all = [], any = [], field, value = null }: Test): string[] {
  const tested = field === undefined ? [] : splitPath(field).slice(0, 1);
  return [...new Set([...tested, ...namesUsedBy(value), ...[...all, ...any].flatMap(namesTestedBy)])];
}

/** Rules disregard outer spaces, so text of only spaces is empty too. */
export function isEmpty(value: Json | undefined): boolean {
  if (typeof value === 'string') return value.trim() === '';
  return value === undefined || value === null || (Array.isArray(value) && value.length === 0);
}

const orderings = {
  gt: (sign: number) => sign > 0,
  gte: (sign: number) => sign >= 0,
  lt: (sign: number) => sign < 0,
  lte: (sign: number) => sign <= 0,
};

export function isOrdering(op: unknown): op is keyof typeof orderings {
  return typeof op === 'string' && Object.hasOwn(orderings, op);
}

type Comparison = Exclude<Operator, 'empty' | 'not_empty'>;

/** Compares a value that is not empty. */
export function compare(op: Comparison, actual: Json, expected: Json, scope: Scope): Reading<boolean> {
  if (isEmpty(expected)) {
    return isOrdering(op)
      ? { problem: phrase('that is empty', 'Der Vergleichswert ist leer') }
      : { value: op === 'ne' || op === 'not_contains' };
  }
  switch (op) {
    case 'eq':
    case 'ne':
      return mapReading(equals(actual, expected, scope), (same) => same === (op === 'eq'));
    case 'contains':
    case 'not_contains':
      return mapReading(contains(actual, expected, scope), (found) => found === (op === 'contains'));
    case 'starts_with':
      return compareTexts(actual, expected, (text, part) => text.startsWith(part));
    case 'ends_with':
      return compareTexts(actual, expected, (text, part) => text.endsWith(part));
    case 'in':
      return isAmong(actual, expected, scope);
    default:
      return mapReading(order(actual, expected, scope), orderings[op]);
  }
}

function mapReading<T>(reading: Reading<T>, map: (value: T) => boolean): Reading<boolean> {
  return 'value' in reading ? { value: map(reading.value) } : reading;
}

const holds = (verdict: Reading<boolean>) => 'value' in verdict && verdict.value;

function contains(actual: Json, expected: Json, scope: Scope): Reading<boolean> {
  if (Array.isArray(actual)) return { value: actual.some((item) => holds(equals(item, expected, scope))) };
  return compareTexts(actual, expected, (text, part) => text.includes(part));
}

function isAmong(actual: Json, options: Json, scope: Scope): Reading<boolean> {
  if (!Array.isArray(options))
    return {
      problem: phrase(
        `"in" needs a list, not ${en(quote(options))}`,
        `Für „in“ ist eine Liste nötig, nicht ${de(quote(options))}`,
      ),
    };
  const verdicts = options
    .filter((option) => !isEmpty(option))
    .map((option) => equals(actual, option, scope));
  // In a mixed list such as [1, "none"], one option that can be compared is enough. But "1,000" may be the match.
  const unclear = options
    .filter(looksLikeNumber)
    .map(readDecimal)
    .find((reading) => 'problem' in reading);
  if (unclear && typeof actual === 'number' && !verdicts.some(holds)) return unclear;
  return (
    verdicts.find(holds) ?? verdicts.find((verdict) => 'value' in verdict) ?? verdicts[0] ?? { value: false }
  );
}

function compareTexts(
  actual: Json,
  expected: Json,
  test: (text: string, part: string) => boolean,
): Reading<boolean> {
  spendOnSearch(actual, expected);
  const part = asText(expected);
  return 'problem' in part ? part : mapReading(asText(actual), (text) => test(text, part.value));
}
