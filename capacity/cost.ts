// Estimates of the memory that data takes while a job works on it.

/** A file is held as chunks and as a whole, and often once more in base64 or in another process. */
export const costOfFile = (bytes: number): number => 4 * bytes;

/** Text is also decoded, parsed and written out again. */
export const costOfText = (bytes: number): number => 6 * bytes;

/** An empty object takes two bytes as text, and about this many once it is parsed and written out again. */
const bytesPerObject = 100;
const bytesPerKey = 30;
/** A table, because this is looked up for every byte that comes in. */
const extraCosts = Uint8Array.from({ length: 256 }, (_, byte) => {
  const character = String.fromCharCode(byte);
  return '{['.includes(character) ? bytesPerObject : character === ':' ? bytesPerKey : 0;
});

/** For bytes that may be JSON, whole or in part. Brackets in strings count too, as those may hold JSON again. */
export function costOfJson(bytes: Uint8Array): number {
  let extra = 0;
  for (let at = 0; at < bytes.length; at++) extra += extraCosts[bytes[at] ?? 0] ?? 0;
  return costOfText(bytes.length) + extra;
}
