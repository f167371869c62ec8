import { createReadStream, createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { createInterface } from 'node:readline';

import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { z } from 'zod';

/** The first line of a backup, which is gzipped text. Each further line is one document. */
const Header = z.object({
  stellwerkBackup: z.literal(1),
  keys: z.partialRecord(z.enum(['admin.key', 'secret.key']), z.string()),
});
type Keys = z.infer<typeof Header>['keys'];

/** The file appears only when it is whole. Gives the count of documents. */
export async function writeBackup(
  file: string,
  keys: Keys,
  documents: AsyncIterable<string>,
): Promise<number> {
  const partial = `${file}.partial`;
  let count = 0;
  async function* lines() {
    yield `${JSON.stringify({ stellwerkBackup: 1, keys } satisfies z.infer<typeof Header>)}\n`;
    for await (const document of documents) {
      count++;
      // A line reader would also break at these two.
      yield `${document.replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029')}\n`;
    }
  }
  try {
    await pipeline(lines, createGzip(), createWriteStream(partial, { mode: 0o600, flush: true }));
    await rename(partial, file);
    return count;
  } finally {
    await rm(partial, { force: true });
  }
}

/** gzip's checksum makes the reading of a cut or damaged file fail. */
export async function readBackup(file: string): Promise<{ keys: Keys; documents: AsyncIterable<string> }> {
  const input = createGunzip();
  // A failure reaches the reader through `input`.
  pipeline(createReadStream(file), input).catch(() => undefined);
  const lines = createInterface({ input })[Symbol.asyncIterator]();
  const header = Header.safeParse(JSON.parse(String((await lines.next()).value))).data;
  if (!header) throw new Error('it is not a backup that this Stellwerk can read');
  return { keys: header.keys, documents: { [Symbol.asyncIterator]: () => lines } };
}
