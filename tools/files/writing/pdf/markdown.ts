import MarkdownIt, { type Token } from 'markdown-it';
import { phrase } from '../../../../schemas/phrase.ts';
import { Unreadable } from '../../reading/reading.ts';

/** A block or a piece of text, such as `paragraph`, `strong` or `text`, with what it contains. */
export interface Node {
  type: string;
  token: Token;
  children: Node[];
}

/** On a line of its own, as in Pandoc. */
export const pageBreak = '\\newpage';

const deepestNesting = 20;
const cellBorder = /(?<!\\)\|/;

/** HTML stays text. Indented text is no code, and no line vanishes as the definition of a link. */
const parser = new MarkdownIt({ html: false, maxNesting: 2 * deepestNesting }).disable(['code', 'reference']);

export function parseMarkdown(markdown: string): Node[] {
  const lines = withWholeTables(markdown.split(/\r\n?|\n/)).flatMap((line) =>
    line.trim() === pageBreak ? ['', pageBreak, ''] : line,
  );
  const tokens = parser.parse(lines.join('\n'), {});
  requireNoLostCells(tokens, lines);
  return treeOf(tokens);
}

/** A loop in a template leaves blank lines between rows, which would end the table. */
function withWholeTables(lines: string[]): string[] {
  const isRow = (line = '') => line.trimStart().startsWith('|');
  const isUnderHeader = (line = '') => /^[\s|:-]+$/.test(line) && line.includes('--');
  const kept: string[] = [];
  let afterRow: number | undefined;
  for (const [index, line] of lines.entries()) {
    const continuesTable = isRow(line) && !isUnderHeader(lines[index + 1]);
    if (continuesTable && afterRow !== undefined) kept.length = afterRow;
    kept.push(line);
    if (line.trim()) afterRow = isRow(line) ? kept.length : undefined;
  }
  return kept;
}

/** Markdown drops the cells that a row has beyond those of its header. */
function requireNoLostCells(tokens: Token[], lines: string[]): void {
  let columns = 0;
  for (const { type, map } of tokens) {
    if (type === 'table_open') columns = 0;
    if (type === 'th_open') columns++;
    if (type !== 'tr_open' || !map || columns === 0) continue;
    const row = (lines[map[0]] ?? '').replace(/^[\s>]*\|?/, '');
    if (row.split(cellBorder).slice(columns).join('').trim())
      throw new Unreadable(
        phrase(
          `has a table row with more cells than its header: "${row.trim().slice(0, 80)}". Write a "|" in a cell as "\\|".`,
          `hat eine Tabellenzeile mit mehr Zellen als ihre Kopfzeile: „${row.trim().slice(0, 80)}“. Schreiben Sie ein „|“ in einer Zelle als „\\|“.`,
        ),
      );
  }
}

function treeOf(tokens: Token[]): Node[] {
  const top: Node[] = [];
  const open = [top];
  for (const token of tokens) {
    if (token.nesting < 0) {
      open.pop();
      continue;
    }
    const node = { type: token.type.replace(/_open$/, ''), token, children: treeOf(token.children ?? []) };
    open.at(-1)?.push(node);
    if (token.nesting > 0 && open.push(node.children) > deepestNesting)
      throw new Unreadable(
        phrase(
          `nests lists or quotes more than ${deepestNesting} levels deep.`,
          `verschachtelt Listen oder Zitate mehr als ${deepestNesting} Ebenen tief.`,
        ),
      );
  }
  return top;
}
