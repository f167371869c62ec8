import { FileRef } from '../../schemas/definitions/fields.ts';
import { isJsonObject, type Json, type JsonObject } from '../../schemas/json.ts';
import { en } from '../../schemas/phrase.ts';
import type { ShownValue } from '../../schemas/waits/description.ts';
import { literal, styled, widthOf, wrap, type Line } from './text.ts';

export interface Row {
  label: string;
  text: string;
  isExternal?: boolean;
}

export interface Leaf {
  /** Such as `values.amount`. */
  name: string;
  path: string[];
  value: Json;
}

const gutter = styled('dim', '│ ');

/** A model can choose keys too, so an odd one is quoted. */
export function nameOf(key: string): string {
  return /^[\p{L}\p{N}_$@-]+$/u.test(key) ? key : literal(key);
}

/**
 * The values inside nested objects. Files stay whole.
 * @param opensLists For showing a list of objects. An edit replaces a list whole.
 */
export function leavesOf(values: JsonObject, { opensLists = false } = {}): Leaf[] {
  const isBranch = (value: Json): value is JsonObject =>
    isJsonObject(value) && Object.keys(value).length > 0 && !isFile(value);
  const within = (name: string, path: string[], value: Json): Leaf[] => {
    if (opensLists && Array.isArray(value) && value.some(isBranch))
      return value.flatMap((item, index) => within(`${name}[${index}]`, [...path, String(index)], item));
    if (!isBranch(value)) return [{ name, path, value }];
    return Object.entries(value).flatMap(([key, part]) =>
      within(`${name}.${nameOf(key)}`, [...path, key], part),
    );
  };
  return Object.entries(values).flatMap(([key, value]) => within(nameOf(key), [key], value));
}

function isFile(value: Json): boolean {
  return FileRef.strict().safeParse(value).success;
}

/** Text keeps its quotes, so that it cannot pass for a number or a remark. */
export function showValue(value: Json): string {
  if (typeof value === 'string') {
    const lines = value.split('\n').map((line) => literal(line).slice(1, -1));
    return `"${lines.join('\n')}"`;
  }
  if (Array.isArray(value) && value.length === 0) return 'None';
  if (Array.isArray(value) && value.every(isFile)) return value.map(showValue).join('\n');
  if (Array.isArray(value) && value.every((item) => typeof item !== 'object'))
    return value.map((item) => `- ${literal(item)}`).join('\n');
  if (!isFile(value)) return literal(value);
  const { id, name, type, size } = FileRef.parse(value);
  return `file ${literal(name)} (${literal(type).slice(1, -1)}, ${size} bytes, ${nameOf(id)})`;
}

export function valueRows(values: JsonObject): Row[] {
  return leavesOf(values, { opensLists: true }).map(({ name, value }) => ({
    label: name,
    text: showValue(value),
  }));
}

export function fieldRows(fields: ShownValue[]): Row[] {
  return fields.flatMap(({ name, label, value, noValue, origins }) => {
    // An approval or a question shows a field under its label.
    const head = label === name ? nameOf(name) : label.replace(/\s+/g, ' ');
    const isExternal = origins.length > 0;
    if (noValue !== undefined) return { label: head, text: `no value: ${literal(en(noValue))}`, isExternal };
    const rows = Array.isArray(value)
      ? valueRows({ [name]: value })
      : [{ label: '', text: showValue(value) }];
    return rows.map((row) => ({ ...row, label: head + row.label.slice(nameOf(name).length), isExternal }));
  });
}

function piecesOf(text: string, columns: number): string[] {
  return text.split(/\r?\n/).flatMap((line) => wrap(line, Math.max(columns, 8)));
}

/** Foreign text behind a bar, so that none of its lines can pass for one of ours. */
export function quoted(text: string, columns: number): Line[] {
  return piecesOf(text, columns - 5).map((piece) => ['  ', gutter, piece]);
}

/** Only a row's first line reaches the left edge. Whatever follows, by newline or by length, is behind a bar. */
export function layOut(rows: Row[], columns: number): Line[] {
  const most = Math.floor(columns / 2);
  const width = rows.reduce((widest, { label }) => Math.max(widest, Math.min(widthOf(label), most)), 0);
  return rows.flatMap(({ label, text, isExternal }) => {
    const [head = '', ...overflow] = wrap(label, most);
    const start = [
      '  ',
      isExternal ? styled('yellow', '! ') : '  ',
      styled('cyan', head + ' '.repeat(Math.max(0, width - widthOf(head)))),
      '  ',
    ];
    const pieces = piecesOf(text, columns - width - 9);
    const behindBar = (piece: string) => [' '.repeat(width + 6), gutter, piece];
    if (overflow.length === 0) return [[...start, pieces[0] ?? ''], ...pieces.slice(1).map(behindBar)];
    const restOfLabel = overflow.map((piece) => ['    ', gutter, styled('cyan', piece)]);
    return [start, ...restOfLabel, ...pieces.map(behindBar)];
  });
}
