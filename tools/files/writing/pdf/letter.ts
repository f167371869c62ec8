import pdfmake, { type Content, type Document } from 'pdfmake';
import { limits } from '../../../../schemas/limits.ts';
import { phrase } from '../../../../schemas/phrase.ts';
import type { FileToWrite } from '../../../../schemas/written-files.ts';
import { Unreadable } from '../../reading/reading.ts';
import { fontFiles, printable } from './font.ts';
import { pageBreak, parseMarkdown, type Node } from './markdown.ts';
import { codeOf, paragraphOf, shade, spansOf } from './spans.ts';
import { footerHeight, footerOf, letterhead } from './stationery.ts';
import { tableOf } from './table.ts';

/** In points, on A4. The left and right margins are 25 and 20 mm, as in DIN 5008. */
const margins = { left: 71, top: 64, right: 57, bottom: 71 };
const textWidth = 595 - margins.left - margins.right;
const [indent, gap] = [20, 9];
const headingSizes: Record<string, number> = { h1: 16, h2: 13, h3: 11.5 };

pdfmake.setFonts(fontFiles);
pdfmake.setUrlAccessPolicy(() => false);
pdfmake.setLocalAccessPolicy((path) =>
  Object.values(fontFiles).some((faces) => Object.values(faces).includes(path)),
);

export async function writeLetter(
  { name, text = '', sender, recipient, footer = '' }: FileToWrite,
  locale: string,
) {
  if (text.length > limits.letterCharacters) {
    throw new Unreadable(
      phrase(
        `has more text than the limit of ${limits.letterCharacters.toLocaleString('en-US')} characters for a PDF. Split it.`,
        `hat mehr Text als die ${limits.letterCharacters.toLocaleString('de')} Zeichen, die in einem PDF möglich sind. Teilen Sie den Text auf.`,
      ),
    );
  }
  const document: Document = {
    // The date is fixed, so that the bytes are the same when a step is done again.
    info: { title: name.replace(/\.pdf$/i, ''), creator: 'Stellwerk', creationDate: new Date(0) },
    language: locale,
    pageSize: 'A4',
    pageMargins: [margins.left, margins.top, margins.right, margins.bottom + (footer ? footerHeight / 2 : 0)],
    defaultStyle: { font: 'letters', fontSize: 10.5, lineHeight: 1.2 },
    content: [
      ...letterhead({ sender, recipient }, margins.top),
      ...partsOf(parseMarkdown(text)).map((nodes, index): Content => ({
        stack: nodes.map((node) => blockOf(node, textWidth)),
        pageBreak: index > 0 ? 'before' : undefined,
      })),
    ],
    footer: (page, pages) => ({
      stack: [{ text: pages > 1 ? `${page} / ${pages}` : ' ', fontSize: 8.5, ...below(3) }, footerOf(footer)],
      alignment: 'center',
      margin: [margins.left, footer ? 8 : 24, margins.right, 0],
    }),
  };
  return pdfmake.createPdf(document).getBuffer();
}

/** What stands between the page breaks. A break at the end, as a loop leaves it, makes no blank page. */
function partsOf(nodes: Node[]): Node[][] {
  const parts: Node[][] = [[]];
  for (const node of nodes) {
    if (node.type === 'paragraph' && node.children[0]?.token.content === pageBreak) parts.push([]);
    else parts.at(-1)?.push(node);
  }
  return parts.filter((part) => part.length > 0);
}

const below = (points: number): Pick<Content, 'margin'> => ({ margin: [0, 0, 0, points] });

function blockOf(node: Node, width: number): Content {
  const { type, token, children } = node;
  const inner = () => children.map((child) => blockOf(child, width - indent));
  const afterList = below(token.level === 0 ? gap : 0);
  switch (type) {
    case 'heading':
      return {
        ...paragraphOf(spansOf(children)),
        bold: true,
        fontSize: headingSizes[token.tag],
        margin: [0, 6, 0, 6],
      };
    case 'bullet_list':
      return { ul: inner(), ...afterList };
    case 'ordered_list':
      return { ol: inner(), start: Number(token.attrGet('start') ?? 1), ...afterList };
    case 'list_item':
      return { stack: children.map((child) => blockOf(child, width)) };
    case 'blockquote':
      return { stack: inner(), margin: [indent, 0, 0, 0], color: '#444444' };
    case 'table':
      return tableOf(node, width);
    case 'hr':
      return {
        canvas: [{ type: 'line', x1: 0, y1: 0, x2: width, y2: 0, lineWidth: 0.5, lineColor: '#999999' }],
        margin: [0, 3, 0, gap],
      };
    case 'fence':
      return {
        ...paragraphOf(printable(codeOf(token.content).trimEnd())),
        preserveLeadingSpaces: true,
        background: shade,
        ...below(gap),
      };
    default:
      // The paragraphs of a tight list are `hidden`.
      return { ...paragraphOf(spansOf(children)), ...below(token.hidden ? 2 : gap) };
  }
}
