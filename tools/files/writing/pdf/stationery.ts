// What stands around a letter's text. The places are those of DIN 5008, form B, for a DL or C6/5 window envelope.
import type { Content } from 'pdfmake';
import { phrase } from '../../../../schemas/phrase.ts';
import { Unreadable } from '../../reading/reading.ts';
import { printable, widthOf } from './font.ts';
import { textOf } from './spans.ts';

const mm = 72 / 25.4;

/** In millimetres, with the font sizes to try. */
interface Box {
  width: number;
  height: number;
  sizes: number[];
}

const boxes = {
  sender: { x: 125, y: 22, width: 65, height: 68, sizes: [9.5, 8] },
  returnAddress: { x: 25, y: 55, width: 80, height: 7, sizes: [7, 6] },
  recipient: { x: 25, y: 63, width: 80, height: 27, sizes: [10.5, 9.5, 8] },
  footer: { width: 165, height: 15, sizes: [7.5, 6.5] },
};
/** In font sizes. */
const lineHeight = 1.15;
const textTop = 100 * mm;

/** The room that a footer takes from each page, in points. */
export const footerHeight = boxes.footer.height * mm;

/** The top of the first page. It ends where the text begins. */
export function letterhead({ sender = '', recipient = '' }, topMargin: number): Content[] {
  if (!sender.trim() && !recipient.trim()) return [];
  // What follows a blank line, such as a phone number, is no part of the postal address.
  const [postal = ''] = recipient.trim() ? sender.trim().split(/\n\s*\n/) : [];
  return [
    placed('sender', sender, boxes.sender),
    placed('sender', linesOf(postal).join(' · '), boxes.returnAddress),
    placed('recipient', linesOf(recipient).filter(Boolean).join('\n'), boxes.recipient),
    { canvas: [105, 210].map(foldMark), absolutePosition: { x: 0, y: 0 } },
    { stack: [], margin: [0, textTop - topMargin, 0, 0] },
  ];
}

export function footerOf(text: string): Content {
  return { ...fitted('footer', text, boxes.footer), color: '#444444' };
}

const linesOf = (text: string) =>
  text
    .trim()
    .split('\n')
    .map((line) => line.trim());

function foldMark(y: number) {
  const ends = { x1: 5 * mm, y1: y * mm, x2: 9 * mm, y2: y * mm };
  return { type: 'line' as const, ...ends, lineWidth: 0.5, lineColor: '#999999' };
}

function placed(input: string, text: string, box: Box & { x: number; y: number }): Content {
  return {
    columns: [{ ...fitted(input, text, box), width: box.width * mm }],
    absolutePosition: { x: box.x * mm, y: box.y * mm },
  };
}

/** In the largest size that fits. Text that ran over would be cut off by the envelope, or printed on other text. */
function fitted(input: string, text: string, { width, height, sizes }: Box): Content {
  const pieces = printable(text.trim());
  const widths = textOf(pieces).split('\n').map(widthOf);
  const fontSize = sizes.find((size) => {
    const filled = widths.map((each) => (each * size) / (width * mm));
    // A line that is wrapped loses some room at each break.
    const lines = filled.reduce((sum, share) => sum + (share <= 1 ? 1 : Math.ceil(share * 1.15)), 0);
    return lines * size * lineHeight <= height * mm;
  });
  if (fontSize) return { text: pieces, fontSize, lineHeight: 1 };
  throw new Unreadable(
    phrase(
      `has no room for so long a "${input}". Give it fewer or shorter lines.`,
      `hat keinen Platz für so viel Text in „${input}“. Geben Sie weniger oder kürzere Zeilen an.`,
    ),
  );
}
