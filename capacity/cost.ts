// Estimates of the memory that data takes while a job works on it.

/** A file is held as chunks and as a whole, and often once more in base64 or in another process. */
export const costOfFile = (bytes: number): number => 4 * bytes;

/** Text is also decoded, parsed and written out again. */
export const costOfText = (bytes: number): number => 6 * bytes;

/** An empty object takes two bytes as text, and about this many once it is parsed and written out again. */
const bytesPerObject = 100;
const bytesPerKey = 30;
const [openingBrace, openingBracket, colon] = [0x7b, 0x5b, 0x3a];

/** For bytes that may be JSON, whole or in part. Brackets in strings count too, as those may hold JSON again. */
export function costOfJson(bytes: Uint8Array): number {
  let cost = costOfText(bytes.length);
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === openingBrace || byte === openingBracket) cost += bytesPerObject;
    else if (byte === colon) cost += bytesPerKey;
  }
  return cost;
}
