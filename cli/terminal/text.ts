import { escapeHidden } from '../../schemas/hidden-text.ts';
import { stringifyJson } from '../../schemas/json.ts';

const styleCodes = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 } as const;
export type Style = keyof typeof styleCodes;

/** Style travels beside the text, so that all text can be cleaned at the moment it is printed. */
export type Part = string | { style: Style; text: string };
export type Line = Part | Part[];

export function styled(style: Style, text: string): Part {
  return { style, text };
}

/** One line, without anything that a terminal would act on. */
function clean(text: string): string {
  return (
    text
      // oxlint-disable-next-line no-control-regex -- whole sequences go, so that no "[31m" is left behind
      .replace(/\x1b\[[0-?]*[ -/]*[@-~]/g, '')
      .replace(/[\t-\r\x85\u2028\u2029]+/g, ' ')
      .replace(/[\p{Cc}\p{Bidi_Control}]/gu, '')
  );
}

export function render(line: Line, hasColour = false): string {
  const parts = [line].flat().map((part) => {
    if (typeof part === 'string') return clean(part);
    return hasColour ? `\x1b[${styleCodes[part.style]}m${clean(part.text)}\x1b[0m` : clean(part.text);
  });
  return parts.join('');
}

/** A value on one line, with nothing lost and nothing hidden. */
export function literal(value: unknown): string {
  return escapeHidden(stringifyJson(value));
}

/** Errs on the wide side: a line that is cut early does no harm. */
function columnsOf(character: string): number {
  return character < '\u1100' || /[\u2010-\u20cf]/.test(character) ? 1 : 2;
}

export function widthOf(text: string): number {
  return Array.from(text).reduce((sum, character) => sum + columnsOf(character), 0);
}

/** Cuts text into pieces that the terminal will not wrap by itself, after a space where it can. */
export function wrap(text: string, columns: number): string[] {
  const pieces: string[] = [];
  let piece = '';
  let used = 0;
  for (const character of clean(text)) {
    if (used + columnsOf(character) > columns) {
      const afterSpace = piece.lastIndexOf(' ') + 1;
      const cut = afterSpace > piece.length / 2 ? afterSpace : piece.length;
      pieces.push(piece.slice(0, cut));
      piece = piece.slice(cut);
      used = widthOf(piece);
    }
    piece += character;
    used += columnsOf(character);
  }
  return [...pieces, piece];
}

export function shorten(text: string, columns: number): string {
  const [first = '', ...rest] = wrap(text.slice(0, columns * 4), columns - 1);
  return rest.length ? `${first.trimEnd()}…` : first;
}

export function table(header: string[], rows: Part[][]): Line[] {
  const all = [header.map((title) => styled('dim', title)), ...rows];
  const sizeOf = (cell: Part = '') => widthOf(render(cell));
  const widths = header.map((_, column) => all.reduce((most, row) => Math.max(most, sizeOf(row[column])), 0));
  return all.map((row) =>
    row.flatMap((cell, column) =>
      column === row.length - 1 ? [cell] : [cell, ' '.repeat((widths[column] ?? 0) - sizeOf(cell) + 2)],
    ),
  );
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** Local time. Swedish happens to write it as ISO does. */
export function timeOf(instant: string): string {
  return new Date(instant).toLocaleString('sv-SE');
}

/** For a time that the reader may expect in another zone than the terminal's. */
export function zonedTimeOf(instant: string): string {
  return new Date(instant).toLocaleString('sv-SE', { timeZoneName: 'short' });
}
