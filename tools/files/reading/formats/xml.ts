import { parseXml, XmlError } from '@rgrove/parse-xml';
import { phrase } from '../../../../schemas/phrase.ts';
import { type Content, type Encodings, Unreadable } from '../reading.ts';
import { decode } from './text.ts';

/** A declaration that can be read byte by byte is not in UTF-16, whatever it says. */
const encodingDeclaration = /^\s*<\?xml[^>]*\sencoding\s*=\s*["'](?!utf-?16)([^"']+)/i;

/** UBL and CII invoices carry whole files as Base64, which would crowd out the invoice itself. */
const embeddedFile = /(<(?:[\w.-]+:)?\w*BinaryObject\b[^<>]*(?<!\/)>)[^<]+/g;

/** The markup stays: element names and attributes are what gives an invoice's values meaning. */
export function readXml(bytes: Uint8Array, encodings?: Encodings): Content {
  const xml = decodeXml(bytes, encodings);
  requireWellFormed(xml);
  return { text: xml.replace(embeddedFile, '$1[embedded file left out]') };
}

export function decodeXml(bytes: Uint8Array, encodings?: Encodings): string {
  const head = Buffer.from(bytes.subarray(0, 200)).toString('latin1');
  return decode(bytes, encodings, encodingDeclaration.exec(head)?.[1]).trim();
}

function requireWellFormed(xml: string): void {
  try {
    parseXml(xml, { ignoreUndefinedEntities: true });
  } catch (error) {
    if (!(error instanceof XmlError)) throw error;
    const [fault = ''] = error.message.split('\n');
    throw new Unreadable(
      phrase(
        `is not well-formed XML: ${fault}. Correct it, or export it again.`,
        `ist kein wohlgeformtes XML: ${fault}. Korrigieren Sie die Datei, oder exportieren Sie sie erneut.`,
      ),
    );
  }
}
