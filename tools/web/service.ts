import { extension } from 'mime-types';
import { z } from 'zod';
import { charsetIn } from '../../schemas/encodings.ts';
import { withHint } from '../../schemas/hints.ts';
import { limits } from '../../schemas/limits.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import { ToolFault } from '../faults.ts';
import { readDocument } from '../files/reading/read.ts';
import { faultOfStatus } from '../http/answers.ts';
import { decodeBody } from '../http/body.ts';
import { readTool, type FileContent, type Service } from '../service.ts';
import { WebAddress } from './address.ts';

const fetchMs = 30_000;
const headers = { accept: 'text/html, application/pdf, text/*, */*;q=0.5', 'accept-encoding': 'gzip, br' };

const read = readTool({
  description: phrase(
    'Gives the text of a public web page or document. It runs no scripts and signs in nowhere.',
    'Liefert den Text einer öffentlichen Webseite oder eines Dokuments. Es führt keine Skripte aus und meldet sich nirgends an.',
  ),
  input: z.strictObject({
    url: WebAddress,
    offset: z
      .int()
      .min(0)
      .default(0)
      .apply(
        withHint,
        phrase(
          'Where in the text to begin: the `next` of the call before.',
          'Wo im Text begonnen wird: das `next` des vorigen Aufrufs.',
        ),
      ),
    maxCharacters: z.int().min(100).max(limits.documentCharacters).default(50_000),
  }),
  result: '{ url, type, text, complete, next }',
  timeoutSeconds: 120,
  async read({ url, offset, maxCharacters }, { http }) {
    const response = await http.web.fetcher({ timeoutMs: fetchMs, maxBytes: limits.fileBytes })(url, {
      headers,
    });
    if (!response.ok) {
      await response.body?.cancel();
      throw faultOfStatus({ status: response.status, headers: Object.fromEntries(response.headers) }, '');
    }
    const file = fileOf(response, Buffer.from(await response.arrayBuffer()));
    const reading = await readDocument(file);
    if (reading.kind !== 'text') {
      const reason =
        reading.kind === 'image' ? phrase('It is a picture.', 'Es ist ein Bild.') : reading.reason;
      throw new ToolFault(
        'refused',
        phrase(
          `${response.url} cannot be read. ${en(reason)}`,
          `${response.url} lässt sich nicht lesen. ${de(reason)}`,
        ),
      );
    }
    const { text } = reading;
    if (offset >= text.length)
      throw new ToolFault(
        'refused',
        phrase(
          `the text has only ${text.length} characters`,
          `Der Text hat nur ${text.length.toLocaleString('de')} Zeichen`,
        ),
      );
    // A part does not end between the two halves of a character.
    const part = text.slice(offset, offset + maxCharacters).replace(/[\uD800-\uDBFF]$/, '');
    const complete = offset + maxCharacters >= text.length;
    return {
      url: response.url,
      type: file.type,
      text: part,
      complete,
      next: complete ? null : offset + part.length,
    };
  },
});

/** The stated type and encoding count, since an address such as `/report.pdf` or `/a.php` may give a page. */
function fileOf({ url, headers }: Response, bytes: Buffer): FileContent {
  const stated = headers.get('content-type') ?? '';
  const type = /^[\w.+-]+\/[\w.+-]+/.exec(stated)?.[0].toLowerCase() ?? 'application/octet-stream';
  const text = /^text\/|xml$|json$/.test(type) && charsetIn(stated) ? decodeBody(bytes, stated) : undefined;
  if (text instanceof ToolFault) throw text;
  return {
    name:
      type === 'application/octet-stream'
        ? (new URL(url).pathname.split('/').at(-1) ?? '')
        : `page.${extension(type) || ''}`,
    type,
    // The byte order mark outranks what the text says of its own encoding.
    bytes: text === undefined ? bytes : Buffer.from(`\uFEFF${text}`),
  };
}

export const web: Service = {
  key: 'web',
  name: phrase('Web pages', 'Webseiten'),
  hosting: 'worldwide',
  tools: { read },
};
