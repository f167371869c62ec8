import { Refusal } from '../../domain/errors.ts';
import type { FieldUpload } from '../../domain/triggers/uploads.ts';
import type { Json } from '../../schemas/json.ts';
import { phrase } from '../../schemas/phrase.ts';
import { parseBody } from '../bodies.ts';
import { charsetOf, decode, notText, type Content } from './content.ts';
import { readMultipart, readUrlencoded, type FormValues } from './form-data.ts';

export type Payload =
  | { format: 'json'; value: Json }
  | { format: 'text'; value: string }
  | { format: 'form'; value: FormValues; uploads: FieldUpload[] };

const urlencoded = 'application/x-www-form-urlencoded';

/** Reads a body by its content type, or refuses it with the cause. */
export async function readPayload(content: Content): Promise<Payload> {
  const { bytes } = content;
  const type = content.type?.essence;
  const charset = charsetOf(content);
  const opening = bytes.subarray(0, 200).toString();
  // `curl -d` declares a form, whatever it is given.
  const isUndeclared = type === undefined || type === urlencoded;
  if (/[/+]json$/.test(type ?? '') || (isUndeclared && /^\s*[{[]/.test(opening))) {
    return { format: 'json', value: parseBody(decode(bytes, charset)) };
  }
  if (/[/+]xml$/.test(type ?? '') || (isUndeclared && /^\s*</.test(opening))) {
    const declared = /^<\?xml[^>]* encoding=["']([\w-]+)/.exec(opening)?.[1];
    return { format: 'text', value: readText(bytes, charset ?? declared) };
  }
  if (type === 'multipart/form-data') {
    const { values, uploads } = await readMultipart(content);
    return { format: 'form', value: values, uploads };
  }
  if ((type === urlencoded && bytes.includes('=')) || bytes.length === 0) {
    return { format: 'form', value: readUrlencoded(bytes, charset), uploads: [] };
  }
  if (isUndeclared || type.startsWith('text/')) return { format: 'text', value: readText(bytes, charset) };
  throw new Refusal(
    'unsupported',
    phrase(
      `A body of type ${type} cannot be read. Send JSON, a form, text or XML.`,
      `Ein Inhalt vom Typ ${type} lässt sich nicht lesen. Senden Sie JSON, ein Formular, Text oder XML.`,
    ),
  );
}

function readText(bytes: Buffer, charset = 'utf-8'): string {
  const text = decode(bytes, charset);
  // Binary data, and UTF-16 without a byte order mark, can be valid UTF-8.
  if (text.includes('\0')) throw notText(charset);
  return text;
}
