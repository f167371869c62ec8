import { once } from 'node:events';
import type { Response } from 'express';
import { releaseMemory } from '../capacity/memory.ts';
import { stringifyJson } from '../schemas/json.ts';

/** Proxies close a connection that stays silent. */
const keepAliveMs = 15_000;

/** Headers wait for the first event, so that a refusal can still be an ordinary error. */
export async function sendEvents(
  response: Response,
  events: AsyncIterable<unknown>,
  stop: AbortSignal,
): Promise<void> {
  let keepAlive: NodeJS.Timeout | undefined;
  try {
    for await (const event of events) {
      if (!keepAlive) {
        response.writeHead(200, { 'Content-Type': 'text/event-stream', 'X-Accel-Buffering': 'no' });
        keepAlive = setInterval(() => response.write(':\n\n'), keepAliveMs);
      }
      if (!response.write(`data: ${stringifyJson(event)}\n\n`))
        await once(response, 'drain', { signal: stop });
      // A stream can last for days, and must not keep what each of its events took.
      releaseMemory();
    }
    response.end();
  } finally {
    clearInterval(keepAlive);
  }
}
