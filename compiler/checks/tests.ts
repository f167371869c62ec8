import { describeTypeOf, didYouMean, type Issue } from '../../schemas/check.ts';
import { Test } from '../../schemas/definitions/rules.ts';
import { isJsonObject, type Json, type JsonObject } from '../../schemas/json.ts';
import { en } from '../../schemas/phrase.ts';
import type { Path } from '../../schemas/problems.ts';
import { listOf, objectOf, textOf } from '../outline/loose.ts';
import type { Outline } from '../outline/types.ts';
import { isEmpty, isOrdering } from '../rules.ts';
import { isTemplate, keepsType, parseTemplate } from '../templates/parse.ts';
import { isIsoDate, readDate } from '../values/dates.ts';
import { readIban } from '../values/iban.ts';
import { looksLikeNumber, readDecimal } from '../values/numbers.ts';
import { fold, printValue, quote } from '../values/text.ts';
import { describeWrongBound } from './bounds.ts';
import { declaredType } from './fields.ts';

const operators: readonly string[] = Test.shape.op.unwrap().options;
const testKeys = [...Object.keys(Test.shape), 'next'];

export function* checkTests(outline: Outline): Iterable<Issue> {
  for (const { value: test, path } of outline.steps.flatMap(({ tests }) => tests)) {
    if (!isJsonObject(test)) continue;
    // An unknown key is most likely the missing one, misspelt.
    if (Object.keys(test).every((key) => testKeys.includes(key))) yield* checkKeys(test, path);
    const { field, op, value } = test;
    if (typeof op !== 'string' || !operators.includes(op)) continue;

    const type = declaredType(textOf(field) ?? '', outline);
    if (isOrdering(op) && type && ['boolean', 'file', 'files', 'list'].includes(type)) {
      const message = `"${op}" needs an order, and a field of type ${type} has none. Compare a number, a date or text`;
      yield { path: [...path, 'op'], message };
    }
    const message = value === undefined ? undefined : describeWrongValue(op, value, type);
    if (message) yield { path: [...path, 'value'], message };
  }
}

function* checkKeys({ field, op, value, all, any }: JsonObject, path: Path): Iterable<Issue> {
  const forms = [field ?? op ?? value, all, any].filter((form) => form !== undefined);
  if (forms.length !== 1) {
    yield {
      path,
      message: `needs ${forms.length ? 'only ' : ''}one of these: "field" with "op", or "all", or "any"`,
    };
    return;
  }
  if (all !== undefined || any !== undefined) return;
  if (field === undefined) yield { path: [...path, 'field'], message: 'is required: the field to test' };
  if (op === undefined)
    yield { path: [...path, 'op'], message: `is required: one of ${operators.join(', ')}` };
  if (typeof op === 'string' && operators.includes(op) && !op.endsWith('empty') && value === undefined) {
    yield { path: [...path, 'value'], message: `is required: "${op}" needs something to compare with` };
  }
}

function describeWrongValue(op: string, value: Json, type: string | undefined): string | undefined {
  if (op.endsWith('empty')) return `"${op}" compares with nothing. Remove the value`;
  if (isEmpty(value)) return 'is empty. To test for an empty field, use the op "empty" or "not_empty"';
  if (isTemplate(value) && (keepsType(value) || 'problem' in parseTemplate(value))) return undefined;
  if (type === 'number' && ['eq', 'ne', 'in'].includes(op)) {
    const unclear = [value]
      .flat()
      .filter(looksLikeNumber)
      .map(readDecimal)
      .find((reading) => 'problem' in reading);
    if (unclear) return en(unclear.problem);
  }
  if (type === 'iban' && ['eq', 'ne', 'in'].includes(op)) {
    const unlike = [value].flat().map(describeUnlikeIban).find(Boolean);
    if (unlike) return unlike;
  }
  if (op === 'in')
    return Array.isArray(value)
      ? undefined
      : '"in" needs a list such as [a, b], or one {{ … }} that gives a list';
  if (typeof value === 'string' && isIsoDate(value)) {
    const date = readDate(value);
    if ('problem' in date) return en(date.problem);
  }
  if (op.endsWith('_with') && typeof value === 'object')
    return `"${op}" needs text, not ${en(describeTypeOf(value))}`;
  if (!isOrdering(op) || isTemplate(value)) return undefined;
  if (typeof value === 'object' || typeof value === 'boolean') {
    return `"${op}" needs an order, and ${en(describeTypeOf(value))} has none. Give a number, an ISO date or text`;
  }
  if (type === 'date' && !(typeof value === 'string' && isIsoDate(value)))
    return `${en(quote(value))} is not an ISO date, but the field is a date. Write it like 2027-04-03`;
  return describeWrongBound(value, type);
}

/** A field holds an IBAN without spaces, so one that is written with them would never match. */
function describeUnlikeIban(value: Json): string | undefined {
  if (isTemplate(value)) return undefined;
  const read = readIban(value);
  if ('problem' in read) return en(read.problem);
  return fold(read.value) === fold(printValue(value))
    ? undefined
    : `${en(quote(value))} would never match, since the field holds no spaces. Write ${read.value}`;
}

export function* warnOfUnknownOptions({ steps, fields }: Outline): Iterable<Issue> {
  for (const { value: test, path } of steps.flatMap(({ tests }) => tests)) {
    const { field, op, value } = objectOf(test);
    const fills = fields.get(textOf(field) ?? '') ?? [];
    if (
      !fills.length ||
      fills.some(({ type }) => type !== 'choice') ||
      !['eq', 'ne', 'in'].includes(textOf(op) ?? '')
    )
      continue;
    const options = fills.flatMap(({ declaration }) => listOf(declaration?.options).map(printValue));
    for (const given of [value].flat()) {
      if (typeof given !== 'string' || isTemplate(given) || options.map(fold).includes(fold(given))) continue;
      const remedy = didYouMean(given, options, 'Name one of its options');
      yield {
        path: [...path, 'value'],
        message: `${en(quote(given))} is no option of this choice. ${remedy}`,
      };
    }
  }
}
