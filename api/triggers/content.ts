import { finished } from 'node:stream';
import { MIMEType, promisify } from 'node:util';
import { brotliDecompress, gunzip, inflate } from 'node:zlib';
// Node 20's own TextDecoder reads Windows-1252 as Latin-1, which loses the euro sign.
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import type { Request } from 'express';
import { invalid, Refusal } from '../../domain/errors.ts';
import { own } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { tooLarge } from '../bodies.ts';

/** The body of a request from outside the workspace. */
export interface Content {
  type?: MIMEType;
  /** As it arrived, which may be compressed. */
  sent: Buffer;
  bytes: Buffer;
}

const decompressors = {
  gzip: promisify(gunzip),
  'x-gzip': promisify(gunzip),
  deflate: promisify(inflate),
  br: promisify(brotliDecompress),
};

/** Of all requests that are open. Anyone can send to a public form, so memory needs a bound of its own. */
let bytesHeld = 0;

const bodyTooLarge = (limit: number) => tooLarge('The body', limit, 'Send less at once.');

async function receive(request: Request, limit: number): Promise<Buffer> {
  if (Number(request.get('Content-Length')) > limit) throw bodyTooLarge(limit);
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      size += chunk.length;
      bytesHeld += chunk.length;
      if (size > limit) throw bodyTooLarge(limit);
      if (bytesHeld > limits.incomingBytes.inAll) {
        request.res?.set('Retry-After', '10');
        throw new Refusal('too_many', 'Too much is being sent at once. Try again after Retry-After.');
      }
    }
  } finally {
    if (request.res) finished(request.res, () => (bytesHeld -= size));
  }
  return Buffer.concat(chunks);
}

/** The limit holds for the body as sent and as unpacked. */
export async function readContent(request: Request, limit: number): Promise<Content> {
  const refuse = (error: unknown): never => {
    // A sender that cannot finish sending would never read the answer.
    request.resume();
    if (error instanceof Refusal) throw error;
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'ERR_BUFFER_TOO_LARGE') throw bodyTooLarge(limit);
    throw new Refusal('malformed', `The body cannot be read: ${message}.`);
  };
  const sent = await receive(request, limit).catch(refuse);
  const type = typeOf(request);
  const encoding = request.get('Content-Encoding')?.toLowerCase();
  if (!encoding || encoding === 'identity') return { type, sent, bytes: sent };
  const decompress = own(decompressors, encoding);
  if (!decompress)
    throw new Refusal('unsupported', 'The Content-Encoding must be gzip, deflate or br, or left out.');
  return { type, sent, bytes: await decompress(sent, { maxOutputLength: limit }).catch(refuse) };
}

function typeOf(request: Request): MIMEType | undefined {
  const header = request.get('Content-Type');
  try {
    return header ? new MIMEType(header) : undefined;
  } catch {
    throw new Refusal('unsupported', 'The Content-Type is no media type. Send one such as application/json.');
  }
}

export const charsetOf = ({ type }: Content): string | undefined => type?.params.get('charset') ?? undefined;

/** Strict, since a guessed encoding would change names and currency signs unnoticed. */
export function decode(bytes: Uint8Array, charset = 'utf-8'): string {
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? charset, { fatal: true }).decode(bytes);
  } catch {
    throw notText(charset);
  }
}

export function notText(charset: string): Refusal {
  const remedy = 'Send UTF-8, or name the right charset in the Content-Type.';
  return new Refusal('malformed', `The request cannot be read as ${charset} text. ${remedy}`);
}

export function idempotencyKeyIn(request: Request): string | undefined {
  const key = request.get('Idempotency-Key');
  const most = limits.idempotencyKeyCharacters;
  if (key && key.length > most)
    throw invalid([{ path: 'Idempotency-Key', message: `must have at most ${most} characters` }]);
  return key === '' ? undefined : key;
}
