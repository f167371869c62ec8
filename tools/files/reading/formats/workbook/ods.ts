import { Duration } from 'luxon';
import { phrase } from '../../../../../schemas/phrase.ts';
import { type Content, Unreadable } from '../../reading.ts';
import { Archive } from '../office/archive.ts';
import { childAt, childrenOf, descendantsOf, type Element, textOf } from '../office/elements.ts';
import { Pictures } from '../office/pictures.ts';
import { type Cell, formattedNumber, numberCell, plainCell, raw, unsavedFormula } from './cells.ts';
import { type Font, type Run, showRuns } from './runs.ts';
import { contentOf, type Range, Sheet } from './sheets.ts';

const mostSpaces = 100;
const plainFont: Font = { isStruck: false, isRaised: false, isWhite: false };

/** An OpenDocument spreadsheet stores each cell twice: as its value, and as the text that is shown. */
export async function readOds(bytes: Uint8Array): Promise<Content> {
  const { sheets, pictures } = readOdsSheets(bytes);
  return contentOf(sheets, (await pictures.read()).sections);
}

export function readOdsSheets(bytes: Uint8Array, mostCharacters?: number) {
  const archive = new Archive(bytes);
  if (descendantsOf(archive.parse('META-INF/manifest.xml'), 'encryption-data').length > 0) {
    throw new Unreadable(
      phrase(
        'is protected by a password. Upload a copy without the password.',
        'ist mit einem Passwort geschützt. Laden Sie eine Kopie ohne Passwort hoch.',
      ),
    );
  }
  const pictures = new Pictures(archive);
  const hiddenStyles = new Set<string | undefined>();
  const fonts = new Map<string | undefined, Font>();
  const filledStyles = new Set<string | undefined>();
  const budget = { characters: 0, most: mostCharacters };
  const sheets: Sheet[] = [];
  const begin = () => ({
    sheet: new Sheet('', budget),
    merged: [] as Range[],
    /** The style of the cells that name none, for each run of columns. */
    columnStyles: [] as { end: number; name?: string }[],
    row: 0,
    column: 0,
  });
  let at = begin();

  function readRow(element: Element): void {
    let column = 0;
    for (const cell of childrenOf(element)) {
      const count = countOf(cell, 'number-columns-repeated');
      const { row, sheet, merged } = at;
      const [bottom, right] = [
        row + countOf(cell, 'number-rows-spanned') - 1,
        column + countOf(cell, 'number-columns-spanned') - 1,
      ];
      if (bottom > row || right > column) merged.push({ top: row, left: column, bottom, right });
      const style = cell.attributes['style-name'] ?? at.columnStyles.find(({ end }) => column < end)?.name;
      const content = withMarks(
        cellOf(cell),
        cell,
        { font: fonts.get(style) ?? plainFont, isOnWhite: !filledStyles.has(style) },
        fonts,
      );
      // Empty cells are repeated up to the edge of the sheet, a million rows down.
      const rows = content.value || content.shown ? countOf(element, 'number-rows-repeated') : 0;
      for (let index = 0; index < rows * count; index++) {
        const repeatedRow = row + Math.floor(index / count);
        sheet.set(repeatedRow, column + (index % count), content);
        if (isHidden(element)) sheet.hiddenRows.add(repeatedRow);
      }
      const comment = childAt(cell, 'annotation');
      if (comment) sheet.comment(row, column, linesOf(comment));
      sheet.notes.push(...showShapes(cell, pictures));
      column += count;
    }
    at.row += countOf(element, 'number-rows-repeated');
  }

  archive.parse('content.xml', {
    style(style) {
      const text = childAt(style, 'text-properties');
      if (text) fonts.set(style.attributes.name, fontOf(text));
      if (mayHaveFill(style)) filledStyles.add(style.attributes.name);
      if (childAt(style, 'table-properties')?.attributes.display === 'false')
        hiddenStyles.add(style.attributes.name);
    },
    'table-column'(element) {
      const from = at.column;
      at.column += countOf(element, 'number-columns-repeated');
      at.columnStyles.push({ end: at.column, name: element.attributes['default-cell-style-name'] });
      if (isHidden(element)) at.sheet.hiddenColumns.push({ from, to: at.column - 1 });
    },
    'table-row': readRow,
    table(table) {
      const { sheet, merged } = at;
      sheet.name = table.attributes.name ?? '';
      sheet.isHidden = hiddenStyles.has(table.attributes['style-name']);
      sheet.merge(merged);
      sheet.notes.push(...showShapes(childAt(table, 'shapes'), pictures));
      sheets.push(sheet);
      at = begin();
    },
  });
  return { sheets, pictures };
}

const countOf = ({ attributes }: Element, name: string) => Math.max(1, Number(attributes[name]) || 1);
const isHidden = ({ attributes: { visibility = 'visible' } }: Element) => visibility !== 'visible';

function cellOf(cell: Element): Cell {
  const { attributes } = cell;
  const shown = linesOf(cell).trim();
  const [date, time] = [attributes['date-value'], attributes['time-value']];
  if (attributes['value-type'] === 'error') return plainCell(shown);
  if (date) return plainCell(date.slice(0, 19).replace('T00:00:00', ''));
  if (time)
    return { value: Duration.fromISO(time).toFormat('hh:mm:ss', { signMode: 'negativeLargestOnly' }), shown };
  if (attributes['boolean-value']) return plainCell(attributes['boolean-value']);
  if (attributes.value && attributes['value-type'] !== 'string') {
    const value = raw(attributes.value);
    // Programs other than office suites may leave out the shown text.
    if (!childAt(cell, 'p')) return numberCell(value);
    // Some formats tell a negative number only by its colour.
    const lacksSign = value.startsWith('-') && /[1-9]/.test(shown) && !/[-−–(]/.test(shown);
    return formattedNumber(value, lacksSign ? `-${shown}` : shown);
  }
  if (attributes.formula && !childAt(cell, 'p') && !attributes['value-type']) {
    return unsavedFormula(attributes.formula.replace(/^(\w+:)?=/, ''));
  }
  return plainCell(shown || (attributes['string-value'] ?? '').trim());
}

function fontOf({ attributes }: Element): Font {
  return {
    isStruck:
      (attributes['text-line-through-type'] ?? attributes['text-line-through-style'] ?? 'none') !== 'none',
    isRaised: /^(super|[1-9])/.test(attributes['text-position'] ?? ''),
    isWhite: /^#ffffff$/i.test(attributes.color ?? ''),
  };
}

/** A style may inherit its fill from a named one, such as "Accent", which is not read. */
function mayHaveFill(style: Element): boolean {
  const fill = childAt(style, 'table-cell-properties')?.attributes['background-color'];
  if (fill) return !/^(transparent|#ffffff)$/i.test(fill);
  return (style.attributes['parent-style-name'] ?? 'Default') !== 'Default';
}

/** Marks what is struck out, raised or white, in the whole cell or in spans of its text. */
function withMarks(
  content: Cell,
  cell: Element,
  style: { font: Font; isOnWhite: boolean },
  fonts: Map<string | undefined, Font>,
): Cell {
  const runOf = (node: Element | string): Run => ({
    text: inlineText(node).normalize(),
    font: typeof node === 'string' ? undefined : fonts.get(node.attributes['style-name']),
  });
  const lines = childrenOf(cell, 'p').map(({ children }) => children.map(runOf));
  const hasSpans = lines.flat().some((run) => run.font);
  const shown = (hasSpans ? lines : [[{ text: content.shown }]]).map((runs) => showRuns(runs, style));
  return { ...content, shown: shown.join('\n') };
}

function linesOf(parent: Element): string {
  return childrenOf(parent, 'p').map(inlineText).join('\n').normalize();
}

function inlineText(node: Element | string): string {
  if (typeof node === 'string') return node;
  if (node.name === 's') return ' '.repeat(Math.min(countOf(node, 'c'), mostSpaces));
  if (node.name === 'tab') return '\t';
  return node.name === 'line-break' ? '\n' : node.children.map(inlineText).join('');
}

function showShapes(parent: Element | undefined, pictures: Pictures): string[] {
  const shapes = childrenOf(parent).filter(({ name }) => name !== 'p' && name !== 'annotation');
  return shapes.flatMap((shape) => {
    if (childAt(shape, 'object')) return '[Chart or embedded object, which was not read]';
    if (shape.name === 'control') return '[Form control, whose value was not read]';
    const picture = childAt(shape, 'image');
    if (picture) return pictures.mention(picture.attributes.href, textOf(childAt(shape, 'desc')));
    const text = descendantsOf(shape, 'p').map(inlineText).join('\n').trim();
    return text ? `[Text box: ${text}]` : [];
  });
}
