import type { Invoice } from '../../schemas/invoices.ts';
import { canonicalJson } from '../../schemas/json.ts';
import { de, en, inLanguage, phrase, type Phrase, type Language } from '../../schemas/phrase.ts';
import { decodeXml } from '../files/reading/formats/xml.ts';
import { composePages } from '../files/reading/pages/compose.ts';
import { attachmentsOf, type Attachment } from '../files/reading/pdf/embedded-files.ts';
import { withDocument, type PdfDocument } from '../files/reading/pdf/pdfium.ts';
import { readPages } from '../files/reading/pdf/read-pages.ts';
import { Unreadable } from '../files/reading/reading.ts';
import { compareWithPages } from './pages.ts';
import { mentionsInvoiceNamespace, parseInvoice } from './parse.ts';
import { say } from './problem-texts.ts';

const hasStandardName = ({ name }: Attachment) => /^(factur-x|zugferd-invoice|xrechnung)\.xml$/i.test(name);

/** Reads a ZUGFeRD or Factur-X invoice. Undefined if the PDF embeds none. */
export function readInvoiceInPdf(bytes: Uint8Array, language: Language): Promise<Invoice | undefined> {
  return withDocument(bytes, async (document) => {
    const [first, ...others] = attachmentsOf(document)
      .filter(({ name }) => /\.xml$/i.test(name))
      .sort((a, b) => Number(hasStandardName(b)) - Number(hasStandardName(a)))
      .flatMap((attachment) => invoiceIn(attachment, language) ?? []);
    if (!first) return undefined;
    if ('fault' in first)
      throw new Unreadable(
        phrase(
          `embeds "${first.name}", which ${en(first.fault)}`,
          `enthält die Datei „${first.name}“. Diese ${de(first.fault)}`,
        ),
      );
    const other = others.find((each) => canonicalJson(each) !== canonicalJson(first));
    const further =
      other && ('fault' in other ? say.damagedInvoice(other.name) : say.furtherInvoice(other.number));
    const problems = [...(await checkPages(first, document)), ...(further ? [further] : [])].map((problem) =>
      inLanguage(problem, language),
    );
    return { ...first, problems: [...problems, ...first.problems] };
  });
}

type Damaged = { name: string; fault: Phrase };

/** Undefined for a mere enclosure, such as a time sheet. */
function invoiceIn(attachment: Attachment, language: Language): Invoice | Damaged | undefined {
  const { name } = attachment;
  const bytes = attachment.read();
  if (!hasStandardName(attachment) && !mentionsInvoiceNamespace(bytes)) return undefined;
  try {
    const invoice = parseInvoice(decodeXml(bytes), language);
    if (invoice || !hasStandardName(attachment)) return invoice;
    return {
      name,
      fault: phrase(
        'is not an invoice in UBL or CII. Ask the sender for a valid invoice.',
        'ist keine Rechnung in UBL oder CII. Bitten Sie den Absender um eine gültige Rechnung.',
      ),
    };
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return { name, fault: error.phrase };
  }
}

async function checkPages(invoice: Invoice, document: PdfDocument): Promise<Phrase[]> {
  try {
    // Unlike the text of a reading, the layout holds only what a person sees.
    const { layout } = composePages(await readPages(document));
    return compareWithPages(invoice, layout);
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return [say.notCompared(error.phrase)];
  }
}
