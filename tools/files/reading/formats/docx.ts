import { parseXml, XmlElement } from '@rgrove/parse-xml';
import { unzipSync } from 'fflate';
import mammoth from 'mammoth';
import type { Content } from '../reading.ts';
import { htmlToText } from './html.ts';
import { decode } from './text.ts';

export async function readDocx(bytes: Uint8Array): Promise<Content> {
  const { value: html } = await mammoth.convertToHtml(
    { buffer: Buffer.from(bytes) },
    { convertImage: mammoth.images.imgElement(() => Promise.resolve({ src: '' })) },
  );
  const body = htmlToText(html);
  // A letterhead around a pasted scan must not pass for the document's content.
  if (body.replace(/\[Picture: .*\]/g, '').trim() === '') return { text: '' };
  return { text: [...margins(bytes, 'header'), body, ...margins(bytes, 'footer')].join('\n\n') };
}

/** Mammoth leaves out headers and footers, where letters name the sender and the bank account. */
function margins(bytes: Uint8Array, kind: 'header' | 'footer'): string[] {
  const partName = new RegExp(`^word/${kind}\\d*\\.xml$`);
  const parts = unzipSync(bytes, { filter: ({ name }) => partName.test(name) });
  const texts = Object.values(parts).map((part) => textOf(parseXml(decode(part)).root).trim());
  return [...new Set(texts)].filter(Boolean).map((text) => `[Page ${kind}]\n${text}`);
}

function textOf(node: unknown): string {
  // A fallback repeats its text box for older versions of Word.
  if (!(node instanceof XmlElement) || node.name === 'mc:Fallback') return '';
  if (node.name === 'w:t') return node.text;
  if (node.name === 'w:tab' || node.name === 'w:br') return ' ';
  return node.children.map(textOf).join('') + (node.name === 'w:p' ? '\n' : '');
}
