import { en } from '../../schemas/phrase.ts';
import { makePdf } from '../../test/files/make-pdf.ts';
import { imageOf, turned } from '../../tools/files/reading/pages/images.ts';
import { unpackLines, type PageLines } from '../../tools/files/reading/pages/layout.ts';
import { render, withPage } from '../../tools/files/reading/pdf/page.ts';
import { listOf, withDocument } from '../../tools/files/reading/pdf/pdfium.ts';
import type * as Reader from '../../tools/files/reading/read.ts';

// The compiled file, because reading starts a process that cannot load TypeScript.
const { readDocument } = (await import(
  new URL('../../dist/tools/files/reading/read.js', import.meta.url).href
)) as typeof Reader;

/** Reads a PDF as a run does. `words` is what a person sees of it, so it holds nothing of an embedded file. */
export async function readTimed(
  bytes: Uint8Array,
): Promise<{ ms: number; pages: number; words: string; lines: PageLines[] }> {
  const start = performance.now();
  const reading = await readDocument({ name: 'bench.pdf', type: 'application/pdf', bytes });
  const ms = performance.now() - start;
  if (reading.kind === 'unreadable') throw new Error(en(reading.reason));
  const pages = reading.layout ? unpackLines(reading.layout) : [];
  const words = pages.flat().map((line) => line.map(({ text }) => text).join('  '));
  return { ms, pages: pages.length, words: words.join('\n'), lines: pages };
}

/** As an office scanner gives it: grey JPEG at 200 dpi, askew by one degree. */
export async function scanOf(pdf: Uint8Array): Promise<Buffer> {
  const bitmaps = await withDocument(pdf, (document) =>
    listOf(document.pageCount, (index) => withPage(document, index, (page) => render(page, 200 / 72, 1))),
  );
  const pages = bitmaps.map(async (bitmap) => ({
    picture: await turned(imageOf(bitmap), 1).jpeg({ quality: 70 }).toBuffer(),
  }));
  return makePdf(...(await Promise.all(pages)));
}
