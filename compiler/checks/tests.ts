import { describeTypeOf, didYouMean, type Issue } from '../../schemas/check.ts';
import { Test } from '../../schemas/definitions/rules.ts';
import { isJsonObject, type Json, type JsonObject } from '../../schemas/json.ts';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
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
      const message = phrase(
        `"${op}" needs an order, and a field of type ${type} has none. Compare a number, a date or text`,
        `„${op}“ braucht eine Reihenfolge, und ein Feld vom Typ ${type} hat keine. Vergleichen Sie eine Zahl, ein Datum oder Text`,
      );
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
      message: phrase(
        `needs ${forms.length ? 'only ' : ''}one of these: "field" with "op", or "all", or "any"`,
        `${forms.length ? 'darf nur eines davon haben' : 'braucht eines davon'}: „field“ mit „op“, „all“ oder „any“`,
      ),
    };
    return;
  }
  if (all !== undefined || any !== undefined) return;
  if (field === undefined)
    yield {
      path: [...path, 'field'],
      message: phrase('is required: the field to test', 'ist erforderlich: das Feld, das geprüft wird'),
    };
  if (op === undefined)
    yield {
      path: [...path, 'op'],
      message: phrase(
        `is required: one of ${operators.join(', ')}`,
        `ist erforderlich: einer der Werte ${operators.join(', ')}`,
      ),
    };
  if (typeof op === 'string' && operators.includes(op) && !op.endsWith('empty') && value === undefined) {
    yield {
      path: [...path, 'value'],
      message: phrase(
        `is required: "${op}" needs something to compare with`,
        `ist erforderlich: „${op}“ braucht etwas zum Vergleichen`,
      ),
    };
  }
}

function describeWrongValue(op: string, value: Json, type: string | undefined): Phrase | undefined {
  if (op.endsWith('empty'))
    return phrase(
      `"${op}" compares with nothing. Remove the value`,
      `„${op}“ vergleicht mit nichts. Entfernen Sie den Wert`,
    );
  if (isEmpty(value))
    return phrase(
      'is empty. To test for an empty field, use the op "empty" or "not_empty"',
      'ist leer. Um auf ein leeres Feld zu prüfen, setzen Sie „op“ auf „empty“ oder „not_empty“',
    );
  if (isTemplate(value) && (keepsType(value) || 'problem' in parseTemplate(value))) return undefined;
  if (type === 'number' && ['eq', 'ne', 'in'].includes(op)) {
    const unclear = [value]
      .flat()
      .filter(looksLikeNumber)
      .map(readDecimal)
      .find((reading) => 'problem' in reading);
    if (unclear) return unclear.problem;
  }
  if (type === 'iban' && ['eq', 'ne', 'in'].includes(op)) {
    const unlike = [value].flat().map(describeUnlikeIban).find(Boolean);
    if (unlike) return unlike;
  }
  if (op === 'in')
    return Array.isArray(value)
      ? undefined
      : phrase(
          '"in" needs a list such as [a, b], or one {{ … }} that gives a list',
          '„in“ braucht eine Liste wie [a, b] oder ein einzelnes {{ … }}, das eine Liste ergibt',
        );
  if (typeof value === 'string' && isIsoDate(value)) {
    const date = readDate(value);
    if ('problem' in date) return date.problem;
  }
  if (op.endsWith('_with') && typeof value === 'object')
    return phrase(
      `"${op}" needs text, not ${en(describeTypeOf(value))}`,
      `„${op}“ braucht Text, nicht ${de(describeTypeOf(value))}`,
    );
  if (!isOrdering(op) || isTemplate(value)) return undefined;
  if (typeof value === 'object' || typeof value === 'boolean') {
    return phrase(
      `"${op}" needs an order, and ${en(describeTypeOf(value))} has none. Give a number, an ISO date or text`,
      `„${op}“ braucht eine Reihenfolge, und ${de(describeTypeOf(value))} hat keine. Geben Sie eine Zahl, ein ISO-Datum oder Text an`,
    );
  }
  if (type === 'date' && !(typeof value === 'string' && isIsoDate(value)))
    return phrase(
      `${en(quote(value))} is not an ISO date, but the field is a date. Write it like 2027-04-03`,
      `${de(quote(value))} ist kein ISO-Datum, das Feld ist aber ein Datum. Schreiben Sie es wie 2027-04-03`,
    );
  return describeWrongBound(value, type);
}

/** A field holds an IBAN without spaces, so one that is written with them would never match. */
function describeUnlikeIban(value: Json): Phrase | undefined {
  if (isTemplate(value)) return undefined;
  const read = readIban(value);
  if ('problem' in read) return read.problem;
  return fold(read.value) === fold(printValue(value))
    ? undefined
    : phrase(
        `${en(quote(value))} would never match, since the field holds no spaces. Write ${read.value}`,
        `${de(quote(value))} würde nie passen, da das Feld keine Leerzeichen enthält. Schreiben Sie ${read.value}`,
      );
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
      const remedy = didYouMean(
        given,
        options,
        phrase('Name one of its options', 'Nennen Sie eine ihrer Optionen'),
      );
      yield {
        path: [...path, 'value'],
        message: phrase(
          `${en(quote(given))} is no option of this choice. ${en(remedy)}`,
          `${de(quote(given))} ist keine Option dieser Auswahl. ${de(remedy)}`,
        ),
      };
    }
  }
}
