import sniffHtmlEncoding from 'html-encoding-sniffer';
import { compile, type FormatCallback } from 'html-to-text';
import type { Content } from '../reading.ts';
import { decode } from './text.ts';

/** Bars keep empty and merged cells in their columns, which aligning with spaces would not. */
const cell: FormatCallback = (element, walk, builder) => {
  const { colspan } = element.attribs as { colspan?: string };
  const columns = Math.min(Math.max(Number(colspan) || 1, 1), 100);
  walk(element.children, builder);
  builder.addInline(' |'.repeat(columns) + ' ');
};

const lineInCell: FormatCallback = (element, walk, builder) => {
  walk(element.children, builder);
  builder.addInline(' ');
};

const row: FormatCallback = (element, walk, builder) => {
  builder.openBlock({ leadingLineBreaks: 1 });
  builder.addInline('| ');
  walk(element.children, builder);
  builder.closeBlock({ trailingLineBreaks: 1 });
};

/** Addresses of pictures say nothing to a model, and data URLs are huge. */
const picture: FormatCallback = (element, _walk, builder) => {
  const { alt } = element.attribs as { alt?: string };
  if (alt) builder.addInline(`[Picture: ${alt}]`);
};

const headings = ['h1', 'h2', 'h3', 'h4', 'h5', 'h6'];

export const htmlToText = compile({
  wordwrap: false,
  formatters: { cell, lineInCell, row, picture },
  limits: { maxInputLength: Infinity },
  selectors: [
    ...headings.map((selector) => ({ selector, options: { uppercase: false } })),
    { selector: 'a', options: { hideLinkHrefIfSameAsText: true } },
    { selector: 'title', format: 'skip' },
    { selector: 'img', format: 'picture' },
    { selector: 'tr', format: 'row' },
    { selector: 'td', format: 'cell' },
    { selector: 'th', format: 'cell' },
    ...['td > p', 'th > p', 'td > br', 'th > br', 'td > p > br', 'th > p > br'].map((selector) => ({
      selector,
      format: 'lineInCell',
    })),
  ],
});

export function readHtml(bytes: Uint8Array): Content {
  return { text: htmlToText(decode(bytes, sniffHtmlEncoding(bytes, { defaultEncoding: 'utf-8' }))) };
}
