import type { Content, TableLayout } from 'pdfmake';
import { limits } from '../../../../schemas/limits.ts';
import { phrase } from '../../../../schemas/phrase.ts';
import { Unreadable } from '../../reading/reading.ts';
import { widthOf } from './font.ts';
import type { Node } from './markdown.ts';
import { paragraphOf, shade, spansOf, textOf } from './spans.ts';

const padding = 4;
const [usualSize, smallestSize] = [9.5, 6];
/** A longer word, such as a web address, is broken rather than given a column of its width. In font sizes. */
const widestWord = 16;
/** A row of up to this many lines is kept on one page. */
const shortRowLines = 12;

const layout: TableLayout = {
  hLineWidth: (line) => (line === 0 ? 0 : 0.5),
  hLineColor: (line) => (line === 1 ? '#555555' : '#cccccc'),
  vLineWidth: () => 0,
  paddingLeft: () => padding,
  paddingRight: () => padding,
  paddingTop: () => 3,
  paddingBottom: () => 3,
};

const sum = (numbers: number[]) => numbers.reduce((total, each) => total + each, 0);
const widest = (texts: string[]) => texts.reduce((most, text) => Math.max(most, widthOf(text)), 1);

/** A table of exactly this width in points, whose header is repeated on each page. */
export function tableOf({ children: sections }: Node, width: number): Content {
  const rows = sections
    .flatMap(({ children }) => children)
    .map(({ children: cells }) =>
      cells.map(({ type, token, children }) => ({
        text: spansOf(children),
        alignment: /left|center|right/.exec(String(token.attrGet('style')))?.[0],
        ...(type === 'th' && { bold: true, fillColor: shade }),
      })),
    );
  const [header = []] = rows;
  if (header.length > limits.letterColumns)
    throw new Unreadable(
      phrase(
        `has a table with more than the limit of ${limits.letterColumns} columns.`,
        `hat eine Tabelle mit mehr als den möglichen ${limits.letterColumns} Spalten.`,
      ),
    );
  const texts = rows.map((row) => row.map(({ text }) => textOf(text)));
  const columns = header.map((_cell, index) => texts.map((row) => row[index] ?? ''));
  const { widths, fontSize } = fit(columns, width - 2 * padding * columns.length);
  const linesOf = (text: string, column: number) =>
    sum(text.split('\n').map((line) => 1 + Math.floor((widthOf(line) * fontSize) / (widths[column] ?? 1))));
  const isShort = texts.map((row) => row.every((text, column) => linesOf(text, column) <= shortRowLines));
  // Markdown has no table without a header, so an empty one stands for none.
  const hasHeader = rows.length === 1 || texts[0]?.some(Boolean);
  return {
    fontSize,
    layout: hasHeader ? layout : { ...layout, hLineColor: () => '#cccccc' },
    margin: [0, 2, 0, 12],
    table: {
      widths,
      body: (hasHeader ? rows : rows.slice(1)).map((row) =>
        row.map(({ text, ...style }) => ({ ...style, ...paragraphOf(text) })),
      ),
      // The library drops a header or an unbreakable row that is taller than a page.
      headerRows: hasHeader && isShort[0] ? 1 : 0,
      dontBreakRows: isShort.every(Boolean),
    },
  };
}

/** Each column gets room for its longest word, if need be in a smaller font. The rest goes to those that would wrap. */
function fit(columns: string[][], room: number): { widths: number[]; fontSize: number } {
  const least = columns.map((texts) =>
    Math.min(widest(texts.flatMap((text) => text.split(/[ \n]/))), widestWord),
  );
  const most = columns.map((texts) => widest(texts.flatMap((text) => text.split('\n'))));
  const fontSize = Math.max(smallestSize, Math.min(usualSize, room / sum(least)));
  const spare = room / fontSize - sum(least);
  const wanted = most.map((width, index) => width - (least[index] ?? 0));
  const share = sum(wanted) > 0 ? Math.max(0, Math.min(1, spare / sum(wanted))) : 0;
  const shares = least.map((width, index) => width + share * (wanted[index] ?? 0));
  return { fontSize, widths: shares.map((width) => (width * room) / sum(shares)) };
}
