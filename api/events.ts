import { once } from 'node:events';
import type { Response } from 'express';
import type { z } from 'zod';
import { releaseMemory } from '../capacity/memory.ts';
import { stringifyJson } from '../schemas/json.ts';
import { localize } from '../schemas/localize.ts';
import { languageOf } from './language.ts';

/** Proxies close a connection that stays silent. */
const keepAliveMs = 15_000;

/** Headers wait for the first event, so that a refusal can still be an ordinary error. */
export async function sendEvents(
  response: Response,
  schema: z.ZodType,
  events: AsyncIterable<unknown>,
  stop: AbortSignal,
): Promise<void> {
  const language = languageOf(response.req);
  let keepAlive: NodeJS.Timeout | undefined;
  try {
    for await (const event of events) {
      if (!keepAlive) {
        response.writeHead(200, { 'Content-Type': 'text/event-stream', 'X-Accel-Buffering': 'no' });
        keepAlive = setInterval(() => response.write(':\n\n'), keepAliveMs);
      }
      if (!response.write(`data: ${stringifyJson(localize(schema, event, language))}\n\n`))
        await once(response, 'drain', { signal: stop });
      // A stream can last for days, and must not keep what each of its events took.
      releaseMemory();
    }
    response.end();
  } finally {
    clearInterval(keepAlive);
  }
}
