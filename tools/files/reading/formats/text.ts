import { decodeText } from '../../../../schemas/encodings.ts';
import { phrase } from '../../../../schemas/phrase.ts';
import { type Content, type Encodings, Unreadable } from '../reading.ts';

export function readText(bytes: Uint8Array, encodings: Encodings): Content {
  return { text: decode(bytes, encodings) };
}

/**
 * @param ownEncoding What the file says of itself. It outranks what a mail or an upload declared, which is often
 * only the default of the program that sent it.
 */
export function decode(bytes: Uint8Array, encodings: Encodings = {}, ownEncoding?: string): string {
  const encoding = encodings.chosenEncoding ?? ownEncoding ?? encodings.encoding ?? 'UTF-8';
  const text = decodeText(bytes, encoding);
  // Binary data, and UTF-16 without a byte order mark, can be valid UTF-8.
  if (text === undefined || text.includes('\0')) {
    throw new Unreadable(
      phrase(
        `is not ${encoding} text. Save it as UTF-8 (in Excel: "CSV UTF-8"), or name its "encoding" in files.read, such as "windows-1252".`,
        `ist kein ${encoding}-Text. Speichern Sie die Datei als UTF-8 (in Excel: „CSV UTF-8“), oder nennen Sie in files.read unter „encoding“ ihre Kodierung, etwa „windows-1252“.`,
      ),
    );
  }
  return withUnixLineEnds(text).normalize();
}

export function withUnixLineEnds(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}
