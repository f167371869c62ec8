import { setImmediate as nextTurn } from 'node:timers/promises';
import { promisify } from 'node:util';
import { brotliDecompress, gunzip, inflate } from 'node:zlib';
import type { Request } from 'express';
import { costOfJson } from '../capacity/cost.ts';
import { Refusal } from '../domain/errors.ts';
import { own } from '../schemas/json.ts';
import { describeBytes, limits } from '../schemas/limits.ts';
import { de, en, phrase, type Phrase } from '../schemas/phrase.ts';
import { Arrival, reserveForBody } from './admission.ts';

export interface Body {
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

export function tooLarge(what: Phrase, limit: number, remedy: Phrase): Refusal {
  return new Refusal(
    'too_large',
    phrase(
      `${en(what)} is larger than the limit of ${describeBytes(limit)}. ${en(remedy)}`,
      `${de(what)} ist größer als die erlaubten ${describeBytes(limit)}. ${de(remedy)}`,
    ),
  );
}

const rechecks = new WeakMap<Request, () => Promise<unknown>>();

/** A sender can hold a body back until their key or account has ended, so the caller is checked again once it is here. */
export function recheckAfterBody(request: Request, check: () => Promise<unknown>): void {
  if (!request.complete) rechecks.set(request, check);
}

/**
 * The one way to a request's body. It returns once there is memory to parse it.
 * @param limit Holds for the body as sent and as unpacked.
 */
export async function receiveBody(
  request: Request,
  limit: number,
  whenTooLarge: () => Refusal,
): Promise<Body> {
  const body = await receive(request, limit, whenTooLarge);
  await rechecks.get(request)?.();
  return body;
}

async function receive(request: Request, limit: number, whenTooLarge: () => Refusal): Promise<Body> {
  const arrival = new Arrival(request);
  try {
    if (Number(request.get('Content-Length')) > limit) throw whenTooLarge();
    const chunks: Buffer[] = [];
    let [size, cost] = [0, 0];
    for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > limit) throw whenTooLarge();
      arrival.add(chunk.length);
      chunks.push(chunk);
      cost += costOfJson(chunk);
      // Node reads megabytes from each connection in one turn of the event loop, unless it is held back.
      if (size > limits.smallBodyBytes) await nextTurn();
    }
    return await unpack(request, { chunks, cost }, limit);
  } catch (error) {
    // A sender that cannot finish sending would never read the answer.
    request.resume();
    if (error instanceof Refusal) throw error;
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'ERR_BUFFER_TOO_LARGE') throw whenTooLarge();
    throw new Refusal(
      'malformed',
      phrase(
        `The body cannot be read: ${message}.`,
        `Der Inhalt der Anfrage lässt sich nicht lesen: ${message}.`,
      ),
    );
  } finally {
    arrival.end();
  }
}

async function unpack(
  request: Request,
  { chunks, cost }: { chunks: Buffer[]; cost: number },
  limit: number,
): Promise<Body> {
  const encoding = request.get('Content-Encoding')?.toLowerCase();
  if (!encoding || encoding === 'identity') {
    await reserveForBody(cost);
    const sent = Buffer.concat(chunks);
    return { sent, bytes: sent };
  }
  const decompress = own(decompressors, encoding);
  if (!decompress)
    throw new Refusal(
      'unsupported',
      phrase(
        'The Content-Encoding must be gzip, deflate or br, or left out.',
        'Content-Encoding muss gzip, deflate oder br sein oder fehlen.',
      ),
    );
  // A few bytes can unpack to the limit, and the unpacked pieces are copied once.
  await reserveForBody(2 * limit);
  const sent = Buffer.concat(chunks);
  const bytes = await decompress(sent, { maxOutputLength: limit });
  await reserveForBody(Math.max(sent.length + costOfJson(bytes) - 2 * limit, 0));
  return { sent, bytes };
}
