import type { IncomingHttpHeaders } from 'node:http';
import { unescape } from 'node:querystring';
import contentDisposition from 'content-disposition';
import { extension, lookup } from 'mime-types';
import { charsetIn, decodeText, isEncoding } from '../../schemas/encodings.ts';
import { phrase } from '../../schemas/phrase.ts';
import { ToolFault } from '../faults.ts';
import type { FileContent } from '../service.ts';

const textual =
  /^text\/|[/+-](json\w*|ndjson|xml|yaml)$|\/(x-)?(javascript|www-form-urlencoded|sql|graphql)$/;
const binary = /^(image|audio|video)\/|\/(pdf|zip)$|officedocument/;
/** XML and HTML may name their encoding themselves. */
const declaration = /^\s*(?:<\?xml[^>]*\sencoding|<[^]*?<meta[^>]*charset)\s*=\s*["']?(?!utf-?16)([\w.:-]+)/i;

const essenceOf = (type = '') => (type.split(';')[0] ?? '').trim().toLowerCase();

/** The text of an answer in the encoding that it declares, by default UTF-8. A fault if the bytes do not fit that. */
export function decodeBody(bytes: Buffer, type: string | undefined): string | ToolFault {
  const declared = [charsetIn(type), declaration.exec(bytes.toString('latin1', 0, 1024))?.[1]];
  // A name such as "binary" says nothing. And a server that says ASCII of other bytes has not named their encoding.
  const encoding = declared.find((name) => name !== undefined && isEncoding(name) && !/ascii/i.test(name));
  const fault = encoding
    ? phrase(
        `the answer is not text in the encoding that it declares (${encoding})`,
        `Die Antwort ist kein Text in der Kodierung, die sie angibt (${encoding})`,
      )
    : phrase(
        'the answer is not UTF-8 text, and declares no other encoding',
        'Die Antwort ist kein UTF-8-Text und gibt keine andere Kodierung an',
      );
  return decodeText(bytes, encoding) ?? new ToolFault('refused', fault);
}

/** For the message of a fault, which is worth reading even if its encoding is wrong. */
export function quoteBody(bytes: Buffer, type: string | undefined): string {
  const text = decodeBody(bytes, type);
  return typeof text === 'string' ? text : bytes.toString('latin1').replace(/[^\s -~]/g, '?');
}

/**
 * The answer as a file, or undefined if it is text. Its content decides unless its type is clear, since servers
 * give text many types, such as `application/vnd.ms-excel` for CSV. They also send PDFs as `text/html`.
 */
export function fileIn(bytes: Buffer, headers: IncomingHttpHeaders, url: URL): FileContent | undefined {
  const isPdf = bytes.toString('latin1', 0, 5) === '%PDF-';
  const declared = isPdf ? 'application/pdf' : (headers['content-type'] ?? '');
  const type = essenceOf(declared);
  if (bytes.length === 0 || textual.test(type)) return undefined;
  if (!binary.test(type) && isPlainText(decodeBody(bytes, declared))) return undefined;
  const known = extension(type);
  const ending = known && known !== 'bin' ? known : undefined;
  const given = nameIn(headers['content-disposition']);
  const last = given ?? unescape(url.pathname.split('/').at(-1) ?? '');
  const name = last.split(/[/\\]/).at(-1) || 'answer';
  // The ending decides a file's type, and that of an address such as /export.php says nothing of the answer.
  const hasEnding = given?.includes('.') || !ending || (name.includes('.') && lookup(name) === type);
  return { name: hasEnding ? name : `${name}.${ending}`, type: declared, bytes };
}

function isPlainText(text: string | ToolFault): boolean {
  return typeof text === 'string' && !/[^\P{Cc}\t\n\f\r]/u.test(text);
}

function nameIn(disposition = ''): string | undefined {
  try {
    const name = contentDisposition.parse(disposition).parameters.filename;
    // Many servers put UTF-8 into the header as it is, which Node.js reads as Latin-1.
    const isRaw = name !== undefined && disposition.includes(name);
    return (isRaw ? decodeText(Buffer.from(name, 'latin1')) : undefined) ?? name;
  } catch {
    // A name with spaces and no quotes breaks the standard, and is common.
    return /filename="?([^";]+)/i.exec(disposition)?.[1];
  }
}
