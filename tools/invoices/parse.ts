import { parseXml, XmlError, type XmlElement } from '@rgrove/parse-xml';
import type { Invoice } from '../../schemas/invoices.ts';
import { phrase, type Language } from '../../schemas/phrase.ts';
import { Unreadable } from '../files/reading/reading.ts';
import { readCii } from './cii.ts';
import { childrenOf, localNameOf, namespaceOf } from './elements.ts';
import { toInvoice } from './invoice.ts';
import type { StatedInvoice } from './stated.ts';
import { readUbl } from './ubl.ts';

const readersByNamespace = new Map<string, (root: XmlElement) => StatedInvoice>([
  ['urn:oasis:names:specification:ubl:schema:xsd:Invoice-2', readUbl],
  ['urn:oasis:names:specification:ubl:schema:xsd:CreditNote-2', readUbl],
  ['urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100', readCii],
  ['urn:ferd:CrossIndustryDocument:invoice:1p0', readCii],
]);

/** Tells a damaged invoice, which must not pass for some other file, from other markup such as HTML. */
export function mentionsInvoiceNamespace(bytes: Uint8Array): boolean {
  // Without its zero bytes, UTF-16 reads like the other encodings.
  const text = Buffer.from(bytes).toString('latin1').replaceAll('\0', '');
  return [...readersByNamespace.keys()].some((namespace) => text.includes(namespace));
}

/** Undefined for XML that is no invoice in UBL or CII. Throws `Unreadable` for an invoice that cannot be used. */
export function parseInvoice(xml: string, language: Language = 'en'): Invoice | undefined {
  const root = rootOf(xml);
  // Peppol sends an invoice in this envelope, after a header.
  const documents = root && localNameOf(root) === 'StandardBusinessDocument' ? childrenOf(root) : [root];
  for (const document of documents) {
    const read = document && readersByNamespace.get(namespaceOf(document) ?? '');
    if (read) return toInvoice(read(document), language);
  }
  return undefined;
}

function rootOf(xml: string): XmlElement | null {
  try {
    return parseXml(xml.trim()).root;
  } catch (error) {
    if (error instanceof RangeError)
      throw new Unreadable(
        phrase('is nested too deeply to be an invoice.', 'ist für eine Rechnung zu tief verschachtelt.'),
      );
    if (!(error instanceof XmlError)) throw error;
    const [fault = ''] = error.message.split('\n');
    throw new Unreadable(
      phrase(
        `is not well-formed XML: ${fault}. Ask the sender for a valid invoice.`,
        `ist kein wohlgeformtes XML: ${fault}. Bitten Sie den Absender um eine gültige Rechnung.`,
      ),
    );
  }
}
