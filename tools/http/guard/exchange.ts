import { once } from 'node:events';
import type { ClientRequest, IncomingHttpHeaders, IncomingMessage } from 'node:http';
import { pipeline, type Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { costOfJson, costOfText } from '../../../capacity/cost.ts';
import { longestWaitMs, reserveMemory, setWorkTimeout } from '../../../capacity/memory.ts';
import { describeBytes } from '../../../schemas/limits.ts';
import { phrase } from '../../../schemas/phrase.ts';
import { ToolFault } from '../../faults.ts';

export interface StreamedResponse {
  status: number;
  headers: IncomingHttpHeaders;
  /** Unpacked. It throws a `ToolFault` if it breaks off or passes a limit. */
  body: AsyncGenerator<Buffer, void>;
}

const unpackers = new Map<string | undefined, () => Transform>([
  ['gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
]);

/**
 * Waits for the answer to a request that has been sent. The time limit covers the body too. A large body is
 * left in the connection until there is memory for it, and that wait does not count against the time limit.
 */
export async function exchange(
  request: ClientRequest,
  {
    timeoutMs,
    maxBytes,
    reservesForEvents,
  }: { timeoutMs: number; maxBytes: number; reservesForEvents?: boolean },
): Promise<StreamedResponse> {
  let stopped: ToolFault | undefined;
  const fault = () =>
    stopped ??
    new ToolFault(
      'unavailable',
      phrase(
        'the connection broke before the answer was complete',
        'Die Verbindung brach ab, bevor die Antwort vollständig war',
      ),
    );
  const cancelTimeout = setWorkTimeout(() => {
    stopped = new ToolFault(
      'timeout',
      phrase(
        `no complete answer came within ${Math.round(timeoutMs / 100) / 10} s`,
        `Innerhalb von ${(Math.round(timeoutMs / 100) / 10).toLocaleString('de')} s kam keine vollständige Antwort`,
      ),
    );
    request.destroy(stopped);
  }, timeoutMs);
  request.once('close', cancelTimeout);

  async function* read(response: IncomingMessage): StreamedResponse['body'] {
    const isLeftToCaller = reservesForEvents && response.headers['content-type']?.includes('event-stream');
    const reserve = isLeftToCaller ? undefined : reserverFor(request, response, maxBytes);
    let size = 0;
    try {
      await reserve?.(Buffer.alloc(0));
      for await (const chunk of unpacked(response)) {
        size += chunk.length;
        if (size > maxBytes) {
          stopped = new ToolFault(
            'refused',
            phrase(
              `the answer is larger than the limit of ${describeBytes(maxBytes)}`,
              `Die Antwort ist größer als die erlaubten ${describeBytes(maxBytes)}`,
            ),
          );
          break;
        }
        await reserve?.(chunk);
        yield chunk;
      }
    } catch {
      request.destroy();
      throw fault();
    }
    // A body without a stated length looks complete when its connection is cut.
    if (stopped) throw stopped;
  }

  const [response] = (await once(request, 'response').catch(() => {
    throw fault();
  })) as [IncomingMessage];
  return { status: response.statusCode ?? 0, headers: response.headers, body: read(response) };
}

/** Gives what reserves the memory for each further chunk of an answer. */
function reserverFor({ method }: ClientRequest, { headers }: IncomingMessage, maxBytes: number) {
  // The answer to a write cannot be asked for again, so it should not wait until the service hangs up.
  const terms = { patienceMs: longestWaitMs, isUrgent: method !== 'GET' };
  // With a stated length, the answer waits before it holds any memory that smaller ones could use.
  const stated = method === 'HEAD' ? 0 : Number(headers['content-length']) || 0;
  const expected = costOfText(Math.min(stated, maxBytes));
  let [cost, reserved] = [0, 0];
  return async (chunk: Buffer) => {
    cost += costOfJson(chunk);
    const more = Math.max(cost, expected) - reserved;
    if (more <= 0) return;
    reserved += more;
    await reserveMemory(more, terms);
  };
}

function unpacked(response: IncomingMessage): AsyncIterable<Buffer> {
  const unpacker = unpackers.get(response.headers['content-encoding']?.toLowerCase());
  return unpacker ? pipeline(response, unpacker(), () => undefined) : response;
}
