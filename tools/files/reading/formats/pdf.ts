import { phrase } from '../../../../schemas/phrase.ts';
import { composePages } from '../pages/compose.ts';
import { type Attachment, attachmentsOf } from '../pdf/embedded-files.ts';
import { pdfium, withDocument } from '../pdf/pdfium.ts';
import { readPages } from '../pdf/read-pages.ts';
import { type Content, Unreadable } from '../reading.ts';
import { readXml } from './xml.ts';

const dynamicXfaForm = 2;

export function readPdf(bytes: Uint8Array): Promise<Content> {
  return withDocument(bytes, async (document) => {
    // Its pages only ask for another viewer.
    if (pdfium.FPDF_GetFormType(document.handle) === dynamicXfaForm)
      throw new Unreadable(
        phrase(
          'is an XFA form, which only Adobe Reader shows. Print it to a new PDF there.',
          'ist ein XFA-Formular, das nur Adobe Reader anzeigt. Drucken Sie es dort in ein neues PDF.',
        ),
      );
    const pages = await readPages(document);
    const attachments = attachmentsOf(document);
    if (attachments.length === 0 && pages.every(({ words, notes }) => words.length + notes.length === 0))
      throw new Unreadable(
        phrase(
          'has only empty pages. Export or scan it again.',
          'hat nur leere Seiten. Exportieren oder scannen Sie das Dokument erneut.',
        ),
      );
    const { text, layout } = composePages(pages);
    const isWordless =
      attachments.length === 0 &&
      pages.every(({ words }) => words.length === 0) &&
      pages.some(({ hasPictures }) => hasPictures);
    return {
      text: [text, ...attachments.map(showAttachment)].join('\n\n'),
      layout,
      ...(isWordless && { isWordless }),
    };
  });
}

/** ZUGFeRD and Factur-X invoices carry their binding data as an attached XML file. */
function showAttachment(attachment: Attachment): string {
  const label = `Embedded file ${JSON.stringify(attachment.name)}`;
  if (!/\.xml$/i.test(attachment.name)) return `[${label} was not read]`;
  try {
    return `[${label}]\n${readXml(attachment.read()).text}`;
  } catch (error) {
    if (error instanceof Unreadable) return `[${label} ${error.message}]`;
    throw error;
  }
}
