import { parseXml, XmlError } from '@rgrove/parse-xml';
import { type Content, Unreadable } from '../reading.ts';
import { decode } from './text.ts';

const encodingDeclaration = /^\s*<\?xml[^>]*\sencoding\s*=\s*["'](?!utf-?(?:8|16))([^"']+)/i;

/** UBL and CII invoices carry whole files as Base64, which would crowd out the invoice itself. */
const embeddedFile = /(<(?:[\w.-]+:)?\w*BinaryObject\b[^<>]*(?<!\/)>)[^<]+/g;

/** The markup stays: element names and attributes are what gives an invoice's values meaning. */
export function readXml(bytes: Uint8Array): Content {
  const head = Buffer.from(bytes.subarray(0, 200)).toString('latin1');
  const xml = decode(bytes, encodingDeclaration.exec(head)?.[1]).trim();
  requireWellFormed(xml);
  return { text: xml.replace(embeddedFile, '$1[embedded file left out]') };
}

function requireWellFormed(xml: string): void {
  try {
    parseXml(xml, { ignoreUndefinedEntities: true });
  } catch (error) {
    if (!(error instanceof XmlError)) throw error;
    const [fault = ''] = error.message.split('\n');
    throw new Unreadable(`is not well-formed XML: ${fault}. Correct it, or export it again.`);
  }
}
