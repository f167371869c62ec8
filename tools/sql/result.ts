import { parseForeignJson, stringifyJson, type Json, type JsonObject } from '../../schemas/json.ts';
import { describeBytes, limits } from '../../schemas/limits.ts';
import { de, en, phrase, phraseOf } from '../../schemas/phrase.ts';
import { ToolFault } from '../faults.ts';

/** `count` is the number of rows that the statement has read or changed. */
export type SqlResult = { rows: JsonObject[]; count: number };

export interface Column<Raw> {
  name: string;
  read: (raw: Raw) => Json;
}

export function tooLarge(): ToolFault {
  const limit = describeBytes(limits.statementResultBytes);
  return new ToolFault(
    'refused',
    phrase(
      `the result is larger than the limit of ${limit}. Select less`,
      `Das Ergebnis ist größer als die erlaubten ${limit}. Fragen Sie weniger ab`,
    ),
  );
}

/** Collects rows as they arrive. A result beyond the limits is refused, since a part of it would pass for all. */
export class ResultRows<Raw> {
  readonly rows: JsonObject[] = [];
  private characters = 0;

  constructor(private readonly columns: Column<Raw>[]) {
    const names = columns.map(({ name }) => name);
    const twice = names.find((name, index) => names.indexOf(name) !== index);
    if (twice !== undefined)
      throw new ToolFault(
        'refused',
        phrase(
          `two columns are named "${twice}". Rename one with "as"`,
          `Zwei Spalten heißen „${twice}“. Benennen Sie eine mit „as“ um`,
        ),
      );
  }

  add(cells: (Raw | null)[]): void {
    if (this.rows.length === limits.rowsPerStatement) {
      const limit = limits.rowsPerStatement;
      const remedy = phrase(
        'Narrow the statement with "where" or "limit"',
        'Schränken Sie die Anweisung mit „where“ oder „limit“ ein',
      );
      throw new ToolFault(
        'refused',
        phrase(
          `the result has more than the limit of ${limit.toLocaleString('en-US')} rows. ${en(remedy)}`,
          `Das Ergebnis hat mehr als die erlaubten ${limit.toLocaleString('de')} Zeilen. ${de(remedy)}`,
        ),
      );
    }
    const row = Object.fromEntries(
      this.columns.map(({ name, read }, index) => {
        const cell = cells[index] ?? null;
        return [name, cell === null ? null : read(cell)];
      }),
    );
    this.characters += stringifyJson(row).length;
    if (this.characters > limits.statementResultBytes) throw tooLarge();
    this.rows.push(row);
  }
}

/** A number where one holds every digit, and otherwise the text. That also covers `NaN` and `Infinity`. */
export function readDecimal(text: string): Json {
  const digits = text.includes('.') ? text.replace(/\.?(?<!0)0+$/, '') : text;
  const number = Number(digits);
  if (/^-?\d+$/.test(digits)) {
    if (Number.isSafeInteger(number)) return number;
    return digits.length <= limits.digitsPerNumber ? BigInt(digits) : text;
  }
  const decimals = digits.length - digits.indexOf('.') - 1;
  const isExact = String(number) === digits || (decimals <= 15 && /^-?0\./.test(digits));
  return Number.isFinite(number) && isExact ? number : text;
}

/** As ISO 8601. It never passes through a `Date`, which would shift it to this machine's zone and drop microseconds. */
export function readTimestamp(text: string): string {
  return text.replace(/^(\d{4}-\d\d-\d\d) /, '$1T').replace(/(T[\d:.]+[+-]\d\d)$/, '$1:00');
}

export function readJson(text: string): Json {
  try {
    return parseForeignJson(text);
  } catch (error) {
    throw new ToolFault(
      'refused',
      phrase(
        `a JSON column cannot be read: ${en(phraseOf(error))}`,
        `Eine JSON-Spalte lässt sich nicht lesen: ${de(phraseOf(error))}`,
      ),
    );
  }
}
