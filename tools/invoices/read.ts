import type { Invoice } from '../../schemas/invoices.ts';
import { de, en, phrase, languageOfLocale, type Phrase } from '../../schemas/phrase.ts';
import { decodeXml } from '../files/reading/formats/xml.ts';
import { Unreadable } from '../files/reading/reading.ts';
import { mentionsInvoiceNamespace, parseInvoice } from './parse.ts';

/** With or without a byte order mark, in one or two bytes a character. */
const xmlStart = /^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*</;

class NoElectronicInvoice extends Unreadable {}

export interface InvoiceOptions {
  encoding?: string;
  /** Chooses the language of `problems`. */
  locale?: string;
}

/** Runs in the reader process. The content says what a file is, since mail programs often give no type. */
export async function readInvoice(
  bytes: Uint8Array,
  { encoding, locale = 'en' }: InvoiceOptions = {},
): Promise<Invoice> {
  const head = Buffer.from(bytes.subarray(0, 1024)).toString('latin1');
  const language = languageOfLocale(locale);
  if (xmlStart.test(head)) {
    const invoice = mentionsInvoiceNamespace(bytes)
      ? parseInvoice(decodeXml(bytes, { encoding }), language)
      : undefined;
    return (
      invoice ??
      refuse(phrase('its XML is not an invoice in UBL or CII', 'Das XML ist keine Rechnung in UBL oder CII'))
    );
  }
  if (!head.includes('%PDF-'))
    return refuse(phrase('it is neither XML nor a PDF', 'Die Datei ist weder XML noch ein PDF'));
  const { readInvoiceInPdf } = await import('./pdf.ts');
  return (
    (await readInvoiceInPdf(bytes, language)) ??
    refuse(phrase('it is a PDF without an embedded invoice', 'Das PDF enthält keine eingebettete Rechnung'))
  );
}

/** Null for a file that is no electronic invoice. A damaged one is still refused. */
export async function readOptionalInvoice(
  bytes: Uint8Array,
  options?: InvoiceOptions,
): Promise<Invoice | null> {
  try {
    return await readInvoice(bytes, options);
  } catch (error) {
    if (error instanceof NoElectronicInvoice) return null;
    throw error;
  }
}

function refuse(cause: Phrase): never {
  throw new NoElectronicInvoice(
    phrase(
      `is no electronic invoice: ${en(cause)}. Set "optional: true", and let an agent step read such files.`,
      `ist keine E-Rechnung: ${de(cause)}. Setzen Sie „optional: true“, und lassen Sie solche Dateien von einem Agentenschritt lesen.`,
    ),
  );
}
