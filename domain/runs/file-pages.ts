import { phrase } from '../../schemas/phrase.ts';
import type { FilePages } from '../../schemas/runs/evidence.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { runTask } from '../../tools/files/reading/read.ts';
import { isRefused } from '../../tools/files/reading/reading.ts';
import { invalid, notFound } from '../errors.ts';
import { readStoredFile, visibleTextOf } from '../file-readings.ts';
import { findShownFile } from '../files.ts';
import { picturesOfPages } from '../page-pictures.ts';
import { isFileInInboxOf } from './inbox-files.ts';

// Exactly those who may download a file may see its pages.

async function readShownFile(member: Member, id: string) {
  const file = await findShownFile(member, id, isFileInInboxOf);
  const reading = await readStoredFile(file);
  if (isRefused(reading)) throw invalid([{ path: '', message: reading.reason }]);
  return { file, reading, pages: reading.layout?.pages.length ?? 0 };
}

export async function getFilePages(member: Member, id: string): Promise<FilePages> {
  const { file, reading, pages } = await readShownFile(member, id);
  return {
    name: file.name,
    pages,
    text: pages === 0 && reading.kind === 'text' ? visibleTextOf(reading) : undefined,
    invoice: pages === 0 && reading.kind === 'text' ? await invoiceIn(file.name, reading.text) : undefined,
  };
}

/** A damaged one is shown as its text. What is wrong with an invoice is for its workflow to tell. */
async function invoiceIn(name: string, text: string): Promise<FilePages['invoice']> {
  if (!/<(?:\w{1,40}:)?(?:Invoice|CreditNote|CrossIndustryInvoice)\s/.test(text)) return undefined;
  const bytes = Buffer.from(text);
  const invoice = await runTask('readOptionalInvoice', { name, size: bytes.length }, bytes, {
    encoding: 'utf-8',
  });
  if (!invoice || isRefused(invoice)) return undefined;
  const { problems: _problems, ...data } = invoice;
  return data;
}

/** As JPEG. */
export async function getPagePicture(member: Member, id: string, page: string): Promise<Buffer> {
  const { file, pages } = await readShownFile(member, id);
  if (pages === 0)
    throw invalid([
      {
        path: '',
        message: phrase(
          `"${file.name}" has no pages. Only PDFs and pictures do`,
          `„${file.name}“ hat keine Seiten. Die haben nur PDFs und Bilder`,
        ),
      },
    ]);
  if (!/^[1-9]\d*$/.test(page) || Number(page) > pages)
    throw notFound(phrase(`page "${page}" of this file`, `Die Seite „${page}“ dieser Datei`));
  const pictures = await picturesOfPages(file, [Number(page)]);
  if (isRefused(pictures)) throw invalid([{ path: '', message: pictures.reason }]);
  return Buffer.concat(pictures);
}
