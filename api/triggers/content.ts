import { MIMEType, promisify } from 'node:util';
import { brotliDecompress, gunzip, inflate } from 'node:zlib';
// Node 20's own TextDecoder reads Windows-1252 as Latin-1, which loses the euro sign.
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import type { Request } from 'express';
import readRawBody from 'raw-body';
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
  deflate: promisify(inflate),
  br: promisify(brotliDecompress),
};

/** The limit holds for the body as sent and as unpacked. */
export async function readContent(request: Request, limit: number): Promise<Content> {
  const refuse = (error: unknown): never => {
    // A sender that cannot finish sending would never read the answer.
    request.resume();
    const { status, code, message } = error as Error & { status?: number; code?: string };
    if (status === 413 || code === 'ERR_BUFFER_TOO_LARGE')
      throw tooLarge('The body', limit, 'Send less at once.');
    throw new Refusal('malformed', `The body cannot be read: ${message}.`);
  };
  const sent = await readRawBody(request, { limit }).catch(refuse);
  const type = typeOf(request);
  const encoding = request.get('Content-Encoding')?.toLowerCase() ?? 'identity';
  if (encoding === 'identity') return { type, sent, bytes: sent };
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
