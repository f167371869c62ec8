import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Invoice } from '../../schemas/invoices.ts';
import { readXml } from '../../tools/files/reading/formats/xml.ts';
import { attachmentsOf } from '../../tools/files/reading/pdf/embedded-files.ts';
import { phrase } from '../../schemas/phrase.ts';
import { bytesFrom, pdfium, type PdfDocument, withDocument } from '../../tools/files/reading/pdf/pdfium.ts';
import { Unreadable } from '../../tools/files/reading/reading.ts';
import { parseInvoice } from '../../tools/invoices/parse.ts';
import type { Task } from './suite.ts';

function invoiceIn(document: PdfDocument): Invoice | undefined {
  return attachmentsOf(document)
    .filter(({ name }) => /\.xml$/i.test(name))
    .map((attachment) => parseInvoice(readXml(attachment.read()).text))
    .find((invoice) => invoice !== undefined);
}

/** The product shows a model the XML that a PDF carries, and here that is the answer. */
function withoutAttachments({ handle }: PdfDocument): Uint8Array<ArrayBuffer> {
  while (pdfium.FPDFDoc_GetAttachmentCount(handle) > 0) {
    if (!pdfium.FPDFDoc_DeleteAttachment(handle, 0))
      throw new Unreadable(
        phrase('has a file that cannot be taken out.', 'enthält eine Datei, die sich nicht entnehmen lässt.'),
      );
  }
  const writer = pdfium.PDFiumExt_OpenFileWriter();
  pdfium.PDFiumExt_SaveAsCopy(handle, writer);
  const bytes = bytesFrom((buffer, length) =>
    length
      ? pdfium.PDFiumExt_GetFileWriterData(writer, buffer, length)
      : pdfium.PDFiumExt_GetFileWriterSize(writer),
  );
  pdfium.PDFiumExt_CloseFileWriter(writer);
  return new Uint8Array(bytes);
}

/** The task for a ZUGFeRD or Factur-X invoice: its pages are the question, and its XML is the answer. */
function taskOfInvoice(name: string, pdf: Uint8Array): Promise<Task> {
  return withDocument(pdf, (document): Task => {
    const invoice = invoiceIn(document);
    if (!invoice)
      throw new Unreadable(
        phrase(
          'has no embedded invoice in UBL or CII.',
          'enthält keine eingebettete Rechnung in UBL oder CII.',
        ),
      );
    const { number, issueDate, gross, orderNumber, seller, type } = invoice;
    const fields = {
      number,
      date: issueDate,
      // Credit notes are printed with either sign.
      gross: type === 'credit_note' ? { like: `^-?${String(Math.abs(gross)).replace('.', '\\.')}$` } : gross,
      // The XML may leave these out although the pages show them, so their absence proves nothing.
      ...(orderNumber !== null && { order: orderNumber }),
      ...(seller.iban !== null && { iban: seller.iban }),
    };
    return {
      id: name.replace(/\.pdf$/i, ''),
      kind: 'invoice',
      workflow: 'invoice',
      input: {},
      upload: new File([withoutAttachments(document)], 'invoice.pdf'),
      expect: { status: 'completed', fields, writes: [] },
    };
  });
}

/** A task for each PDF in the folder. One without a usable invoice is named and left out. */
export async function tasksInFolder(folder: string): Promise<Task[]> {
  const tasks: Task[] = [];
  for (const name of (await readdir(folder)).filter((each) => /\.pdf$/i.test(each)).sort()) {
    try {
      tasks.push(await taskOfInvoice(name, await readFile(join(folder, name))));
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      console.log(`Left out: "${name}" ${error.message}`);
    }
  }
  return tasks;
}
