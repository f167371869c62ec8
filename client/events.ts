import { setTimeout as sleep } from 'node:timers/promises';
import { createParser } from 'eventsource-parser';
import type { Api } from './api.ts';
import { hasStatus, isTransient, StellwerkError } from './errors.ts';

const reconnectMs = 500;
const usualPatienceMs = 5 * 60_000;

export const lostNotice = 'The server does not answer. Waiting for it to come back…';

/** Gives each event as `read` makes it, and `lost` once per outage. Goes on over a restart of the server. */
export async function* watchEvents<T>(
  api: Api,
  path: string,
  stop: AbortSignal,
  read: (data: string) => T | Promise<T>,
  patienceMs = usualPatienceMs,
): AsyncGenerator<T | 'lost'> {
  let lostAt: number | undefined;
  for (;;) {
    let wasHeard = false;
    let pauseMs = reconnectMs;
    try {
      for await (const data of eventsOf(api, path, stop)) {
        [wasHeard, lostAt] = [true, undefined];
        yield await read(data);
      }
    } catch (error) {
      if (hasStatus(error, 429)) pauseMs = Math.max(pauseMs, error.details.retryAfterMs ?? 0);
      else if (!stop.aborted && !isTransient(error)) throw error;
    }
    if (stop.aborted) return;
    // One broken stream is no outage yet: proxies end long connections.
    if (!wasHeard && lostAt === undefined) {
      lostAt = Date.now();
      yield 'lost';
    }
    if (lostAt !== undefined && Date.now() - lostAt > patienceMs) {
      throw new StellwerkError(`The server has not answered for ${Math.round(patienceMs / 1000)} seconds.`, {
        isTransient: true,
      });
    }
    await sleep(pauseMs, undefined, { signal: stop }).catch(() => undefined);
  }
}

async function* eventsOf(api: Api, path: string, signal: AbortSignal): AsyncGenerator<string> {
  const { body } = await api.send('GET', path, { signal });
  const received: string[] = [];
  const parser = createParser({ onEvent: ({ data }) => received.push(data) });
  try {
    for await (const text of body?.pipeThrough(new TextDecoderStream()) ?? []) {
      parser.feed(text);
      yield* received.splice(0);
    }
  } catch (error) {
    throw api.unreachable(error);
  }
}
