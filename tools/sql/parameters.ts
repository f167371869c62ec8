import type { Dialect } from '../../schemas/definitions/database.ts';
import { parseStatement, type SqlParameter } from '../../schemas/definitions/sql-statement.ts';
import { own, type Json, type JsonObject } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import { ToolFault } from '../faults.ts';

export interface BoundStatement {
  /** With the driver's placeholders. No value is ever part of it. */
  text: string;
  /** One for each placeholder. */
  values: { name: string; value: Json; isOperand?: boolean }[];
  verb: string;
}

export function bindStatement(sql: string, dialect: Dialect, input: JsonObject): BoundStatement {
  const statement = parseStatement(sql, dialect);
  if ('problem' in statement)
    throw new ToolFault(
      'refused',
      phrase(`its statement ${en(statement.problem)}`, `Die Anweisung ${de(statement.problem)}`),
    );
  const values: BoundStatement['values'] = [];
  // A name that is used twice gets two placeholders, since PostgreSQL infers only one type for each.
  const placeholderOf = ({ name, isOperand, isTestedForNull }: SqlParameter, value: Json) => {
    const number = values.push({ name, value, isOperand });
    if (dialect === 'mysql') return '?';
    // PostgreSQL needs a type even where any would do.
    return isTestedForNull ? `$${number}::text` : `$${number}`;
  };
  let text = '';
  let afterList = '';
  for (const piece of statement.pieces) {
    if (typeof piece === 'string') {
      text += piece === ')' ? `)${afterList}` : piece;
      if (piece === ')') afterList = '';
      continue;
    }
    const value = own(input, piece.name) ?? null;
    const items = piece.listOf && Array.isArray(value) ? value : [value];
    text += ` ${items.map((item) => placeholderOf(piece, item)).join(', ') || 'null'}`;
    // SQL has no empty list. A comparison with null is neither true nor false, so this decides it.
    if (items.length === 0) afterList = piece.listOf === 'in' ? ' is true ' : ' is not false ';
  }
  if (values.length > limits.valuesPerStatement) {
    const limit = limits.valuesPerStatement;
    throw new ToolFault(
      'refused',
      phrase(
        `its lists have more than the limit of ${limit.toLocaleString('en-US')} values`,
        `Die Listen haben mehr als die erlaubten ${limit.toLocaleString('de')} Werte`,
      ),
    );
  }
  return { text, values, verb: statement.verb };
}
