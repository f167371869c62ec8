import mysql from 'mysql2';
import { textOrJson, type Json } from '../../../schemas/json.ts';
import type { BoundStatement } from '../parameters.ts';
import { readDecimal, readJson, readTimestamp } from '../result.ts';

/** What the driver gives, as it is set up in session.ts. Only a geometry or a vector is an object. */
export type Cell = string | number | Buffer | object;

const { Types } = mysql;

export function readerOf({ columnType, extendedFormat }: mysql.FieldPacket): (cell: Cell) => Json {
  // MariaDB sends JSON as text, with a note.
  const type = extendedFormat === 'json' ? Types.JSON : columnType;
  return (cell) => {
    if (typeof cell === 'number') return type === Types.FLOAT ? shortestFloat(cell) : cell;
    if (Buffer.isBuffer(cell)) {
      const hex = `0x${cell.toString('hex')}`;
      return type === Types.BIT ? readDecimal(BigInt(hex).toString()) : hex;
    }
    if (typeof cell !== 'string') return cell as Json;
    if (type === Types.JSON) return readJson(cell);
    if (type === Types.DATETIME || type === Types.TIMESTAMP) return readTimestamp(cell);
    return type === Types.LONGLONG || type === Types.NEWDECIMAL ? readDecimal(cell) : cell;
  };
}

/** A FLOAT of 0.1 arrives as 0.10000000149011612. */
function shortestFloat(float: number): number {
  for (let digits = 1; ; digits++) {
    const number = Number(float.toPrecision(digits));
    if (Math.fround(number) === float || digits === 9) return number;
  }
}

/**
 * A number is sent as text. Otherwise the server would compare a text column as a number, and 4711 would match
 * "4711-B". Only in arithmetic is it a decimal, since the server calculates with text in floating point.
 */
export function parameterOf({ value, isOperand }: BoundStatement['values'][number]) {
  if (value === null || typeof value === 'boolean') return value;
  const text = textOrJson(value);
  return isOperand && /^-?\d+(\.\d+)?$/.test(text) ? mysql.TypedParameter.NEWDECIMAL(text) : text;
}

/** Whether a warning of a truncated value is about this one. It quotes the value's beginning, or for a boolean the column's text. */
export function mayHaveCaused(value: Json, warning: string): boolean {
  if (typeof value === 'boolean') return /DECIMAL|DOUBLE/.test(warning);
  const text = textOrJson(value);
  return value !== null && warning.includes(`'${text}'`.slice(0, 32));
}
