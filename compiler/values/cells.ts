import { parseForeignJson, type Json } from '../../schemas/json.ts';
import type { ColumnType } from '../../schemas/records/tables.ts';
import { readBoolean } from './booleans.ts';
import { readDate } from './dates.ts';
import { readNumber } from './numbers.ts';
import { aboutValue, type Reading } from './text.ts';

/** Reads what a person typed into one cell of a table. A blank cell has the value null. */
export function readCell(type: ColumnType, typed: string): Reading<Json> {
  const text = typed.trim().replace(/\r\n?/g, '\n').normalize();
  if (text === '') return { value: null };
  switch (type) {
    case 'text':
      return { value: text };
    case 'number':
      // As a number it would lose its zeros, and a postcode or a customer number would be another.
      return /^0\d+$/.test(text)
        ? {
            problem: aboutValue(
              text,
              'begins with a zero. Leave that out, or make the column one of text',
              'beginnt mit einer Null. Lassen Sie sie weg, oder machen Sie die Spalte zu einer Textspalte',
            ),
          }
        : readNumber(text);
    case 'date':
      return readDate(text);
    case 'boolean':
      return readBoolean(text);
    case 'json':
      return /^[[{]/.test(text) ? readJson(text) : { value: text };
  }
}

function readJson(text: string): Reading<Json> {
  try {
    return { value: parseForeignJson(text) };
  } catch {
    return {
      problem: aboutValue(
        text,
        'is not valid JSON',
        'ist kein gültiges JSON. Bitte prüfen Sie Klammern, Kommas und Anführungszeichen',
      ),
    };
  }
}
