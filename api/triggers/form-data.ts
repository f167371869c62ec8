import { buffer } from 'node:stream/consumers';
import { finished } from 'node:stream/promises';
import busboy from 'busboy';
import { Refusal } from '../../domain/errors.ts';
import type { FieldUpload } from '../../domain/triggers/uploads.ts';
import { limits } from '../../schemas/limits.ts';
import { de, en, phrase, phraseOf } from '../../schemas/phrase.ts';
import { fileTypesIn, partHeaders } from '../multipart.ts';
import { tooLarge } from '../receiving.ts';
import { decode, notText, type Content } from './content.ts';

/** A name that comes more than once gives a list. */
export type FormValues = Record<string, string | string[]>;

type Pair = [name: string, value: string];

const replacementCharacter = '\uFFFD';

function refuseIfTooMany(count: number): void {
  if (count > limits.partsPerBody)
    throw new Refusal(
      'too_large',
      phrase(
        `The request has more than ${limits.partsPerBody} fields. Send fewer at once.`,
        `Die Anfrage hat mehr als ${limits.partsPerBody.toLocaleString('de')} Felder. Senden Sie weniger auf einmal.`,
      ),
    );
}

function valuesOf(pairs: Pair[]): FormValues {
  const lists = new Map<string, string[]>();
  for (const [name, value] of pairs) if (!lists.get(name)?.push(value)) lists.set(name, [value]);
  return Object.fromEntries(
    [...lists].map(([name, list]) => [name, list.length > 1 ? list : (list[0] ?? '')]),
  );
}

/** URLSearchParams knows only UTF-8, and replaces what is not without a word. */
export function readUrlencoded(bytes: Buffer, charset?: string): FormValues {
  const unescape = (text: string) => {
    const raw = text
      .replaceAll('+', ' ')
      .replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
    return decode(Buffer.from(raw, 'latin1'), charset);
  };
  const items = bytes
    .toString('latin1')
    .split(/&+/, limits.partsPerBody + 3)
    .filter(Boolean);
  refuseIfTooMany(items.length);
  return valuesOf(
    items.map((item) => {
      const [name = '', ...value] = item.split('=');
      return [unescape(name), unescape(value.join('='))];
    }),
  );
}

export async function readMultipart({
  type,
  bytes,
}: Content): Promise<{ values: FormValues; uploads: FieldUpload[] }> {
  const headers = partHeaders(bytes, String(type));
  const fileTypes = fileTypesIn(headers);
  const pairs: Pair[] = [];
  const files: Promise<FieldUpload | undefined>[] = [];
  try {
    const bounds = { fieldSize: Infinity, parts: limits.partsPerBody + 2 };
    const parser = busboy({
      headers: { 'content-type': String(type) },
      defParamCharset: 'utf8',
      limits: bounds,
    });
    // busboy gives no name for a part without one, and no value in a charset that it does not know.
    parser.on('field', (name: string | undefined, value: string | undefined) =>
      pairs.push([name ?? '', value ?? replacementCharacter]),
    );
    parser.on('file', (field: string | undefined, content, { filename, mimeType }) => {
      const upload = {
        field: field ?? '',
        name: filename || '',
        declaredType: fileTypes.shift() ?? mimeType,
      };
      // The parser reports a part that breaks off.
      files.push(
        buffer(content).then(
          (read) => ({ ...upload, bytes: read }),
          () => undefined,
        ),
      );
    });
    await finished(parser.end(bytes));
  } catch (error) {
    throw new Refusal(
      'malformed',
      phrase(
        `The multipart body cannot be read: ${en(phraseOf(error))}.`,
        `Der Multipart-Inhalt lässt sich nicht lesen: ${de(phraseOf(error))}.`,
      ),
    );
  }
  refuseIfTooMany(pairs.length + files.length);
  // busboy skips a part whose header it cannot read, without a word.
  if (pairs.length + files.length < headers.length) {
    const remedy = phrase(
      'Each needs Content-Disposition: form-data; name="…", with the quotes.',
      'Jeder Teil braucht Content-Disposition: form-data; name="…", mit den Anführungszeichen.',
    );
    throw new Refusal(
      'malformed',
      phrase(
        `A part of the multipart body cannot be read. ${en(remedy)}`,
        `Ein Teil des Multipart-Inhalts lässt sich nicht lesen. ${de(remedy)}`,
      ),
    );
  }
  const text = pairs.flat().join('');
  if (Buffer.byteLength(text) > limits.requestBytes)
    throw tooLarge(
      phrase('The text', 'Der Text'),
      limits.requestBytes,
      phrase('Shorten it.', 'Kürzen Sie ihn.'),
    );
  // busboy reads Windows-1252 as Latin-1, which makes a control character of the euro sign.
  const [misread] = /[\uFFFD\x80-\x9f]/.exec(text) ?? [];
  if (misread && !bytes.includes(misread)) throw notText('utf-8');
  // A browser sends a file field that was left alone as a file without name or content.
  const uploads = (await Promise.all(files)).flatMap((file) =>
    file && (file.name || file.bytes.length) ? file : [],
  );
  return { values: valuesOf(pairs), uploads };
}
