// Node 20's own TextDecoder reads Windows-1252 as Latin-1, which loses the euro sign.
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { type Content, Unreadable } from '../reading.ts';

const notUtf8 = 'is not UTF-8 text. Save it with the encoding UTF-8 (in Excel: "CSV UTF-8").';

export function readText(bytes: Uint8Array): Content {
  return { text: decode(bytes) };
}

/** Strict, since a guessed encoding would change names and currency signs unnoticed. */
export function decode(bytes: Uint8Array, declaredEncoding = 'utf-8'): string {
  let text: string;
  try {
    text = new TextDecoder(getBOMEncoding(bytes) ?? declaredEncoding, { fatal: true }).decode(bytes);
  } catch {
    throw new Unreadable(notUtf8);
  }
  // Binary data, and UTF-16 without a byte order mark, can be valid UTF-8.
  if (text.includes('\0')) throw new Unreadable(notUtf8);
  return withUnixLineEnds(text).normalize();
}

export function withUnixLineEnds(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}
