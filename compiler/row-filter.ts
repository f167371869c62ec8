import { Operator } from '../schemas/definitions/rules.ts';
import { isJsonObject, own, parseJson, type Json, type JsonObject } from '../schemas/json.ts';
import { de, en, mapPhrase, phrase, type Phrase } from '../schemas/phrase.ts';
import { ValueError } from './errors.ts';
import { compare, isEmpty, isOrdering } from './rules.ts';
import type { Scope } from './scope.ts';
import { spendOn } from './slice.ts';
import { looksLikeDate } from './values/dates.ts';
import { looksLikeNumber } from './values/numbers.ts';
import { aboutValue, quote } from './values/text.ts';

/** One `{ OP: value }` in the `where` of `records.find`. */
export interface RowCondition {
  column: string;
  op: Operator;
  value: Json;
}

/** Splits a `where` into the columns that must simply have a value, and the conditions with an operator. */
export function readWhere(where: JsonObject): { values: JsonObject; conditions: RowCondition[] } {
  const columns = Object.entries(where);
  return {
    values: Object.fromEntries(columns.filter(([, value]) => !isJsonObject(value))),
    conditions: columns.flatMap(([column, value]) =>
      isJsonObject(value) ? conditionsOf(column, value) : [],
    ),
  };
}

function conditionsOf(column: string, operators: JsonObject): RowCondition[] {
  const refusal = (problem: Phrase) =>
    new ValueError(mapPhrase(problem, (text) => `where.${column}: ${text}.`));
  const known = phrase(
    `The operators are ${Operator.options.join(', ')}. To find an object, put it under "eq"`,
    `Es gibt ${Operator.options.join(', ')}. Um ein Objekt zu finden, schreiben Sie es unter „eq“`,
  );
  if (Object.keys(operators).length === 0)
    throw refusal(phrase(`it names no operator. ${en(known)}`, `Ein Operator fehlt. ${de(known)}`));
  return Object.entries(operators).map(([name, value]) => {
    const op = Operator.safeParse(name).data;
    if (!op)
      throw refusal(aboutValue(name, `is no operator. ${en(known)}`, `ist kein Operator. ${de(known)}`));
    if (op === 'in' && !Array.isArray(value))
      throw refusal(phrase('"in" needs a list', '„in“ braucht eine Liste'));
    if ((op === 'empty' || op === 'not_empty') && value !== null && typeof value !== 'boolean')
      throw refusal(phrase(`"${op}" takes true or false`, `„${op}“ erwartet true oder false`));
    if (isOrdering(op) && (isEmpty(value) || typeof value === 'object' || typeof value === 'boolean'))
      throw refusal(
        phrase(
          `"${op}" needs a number, a date or a text, not ${en(quote(value))}`,
          `Für „${op}“ ist eine Zahl, ein Datum oder ein Text nötig, nicht ${de(quote(value))}`,
        ),
      );
    return { column, op, value };
  });
}

/**
 * Only the author of a step writes operators. If a column's value is a template, and that gives an object, it is
 * a value to be found: it may come from a sender who would like to see every row.
 */
export function withTemplatesAsValues(written: Json | undefined, rendered: JsonObject): JsonObject {
  if (!isJsonObject(written)) return rendered;
  return Object.fromEntries(
    Object.entries(rendered).map(([column, value]) => [
      column,
      isJsonObject(value) && typeof own(written, column) === 'string' ? { eq: value } : value,
    ]),
  );
}

/** For each row, given as JSON text, whether it meets all the conditions. */
export function testRows(
  conditions: RowCondition[],
  rows: { id: string; text: string }[],
  scope: Scope,
): boolean[] {
  return rows.map(({ id, text }) => {
    spendOn(text);
    const values = parseJson(text) as JsonObject;
    const verdicts = conditions.map((each) => verdictOn(own(values, each.column) ?? null, each, scope));
    // A row that another condition rules out need not be comparable.
    if (verdicts.includes(false)) return false;
    const problem = verdicts.find((verdict) => typeof verdict !== 'boolean');
    if (problem)
      throw new ValueError(phrase(`In the row ${id}, ${en(problem)}.`, `Zeile ${id}: ${de(problem)}.`));
    return true;
  });
}

/** As in a rule, but a table's rows differ: one that lacks the column or says "n/a" there is simply not found. */
function verdictOn(cell: Json, { column, op, value }: RowCondition, scope: Scope): boolean | Phrase {
  if (op === 'empty' || op === 'not_empty') return (isEmpty(cell) === (op === 'empty')) === (value !== false);
  if (isEmpty(cell)) return false;
  const verdict = compare(op, cell, value, scope);
  if ('value' in verdict) return verdict.value;
  // Such a cell may hold the very number or date that is sought, so leaving it out could hide a row.
  const hasDigits = typeof cell === 'string' && /\d/.test(cell);
  const isUnclear = looksLikeNumber(cell) || looksLikeDate(cell) || (isOrdering(op) && hasDigits);
  if (isUnclear)
    return phrase(
      `"${column}" cannot be compared with ${en(quote(value))}: ${en(verdict.problem)}`,
      `„${column}“ und ${de(quote(value))} lassen sich nicht vergleichen: ${de(verdict.problem)}`,
    );
  return op === 'ne' || op === 'not_contains';
}
