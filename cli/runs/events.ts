import { setTimeout as sleep } from 'node:timers/promises';
import { createParser } from 'eventsource-parser';
import { Run } from '../../schemas/runs/run.ts';
import { Failure, isTransient } from '../failure.ts';
import { route, type Api } from '../server/api.ts';

const reconnectMs = 500;
const patienceMs = 5 * 60_000;

interface Watch {
  stop: AbortSignal;
  /** Whether an abridged event is not enough. */
  needsWhole: (run: Run) => boolean;
}

/** Gives the run after each change, and `lost` once per outage. Goes on over a restart of the server. */
export async function* watchRun(api: Api, id: string, { stop, needsWhole }: Watch) {
  let lostAt: number | undefined;
  for (;;) {
    let wasHeard = false;
    try {
      for await (const event of eventsOf(api, id, stop)) {
        [wasHeard, lostAt] = [true, undefined];
        yield event.abridged && needsWhole(event) ? await api.get(route`/runs/${id}`, Run) : event;
      }
    } catch (error) {
      if (!stop.aborted && !isTransient(error)) throw error;
    }
    if (stop.aborted) return;
    // One broken stream is no outage yet: proxies end long connections.
    if (!wasHeard && lostAt === undefined) {
      lostAt = Date.now();
      yield 'lost' as const;
    }
    if (lostAt !== undefined && Date.now() - lostAt > patienceMs) {
      throw new Failure(`The server has not answered for ${patienceMs / 60_000} minutes.`, {
        isTransient: true,
      });
    }
    await sleep(reconnectMs, undefined, { signal: stop }).catch(() => undefined);
  }
}

async function* eventsOf(api: Api, id: string, signal: AbortSignal): AsyncGenerator<Run> {
  const { body } = await api.send('GET', route`/runs/${id}/events`, { signal });
  const received: string[] = [];
  const parser = createParser({ onEvent: ({ data }) => received.push(data) });
  try {
    for await (const text of body?.pipeThrough(new TextDecoderStream()) ?? []) {
      parser.feed(text);
      for (const data of received.splice(0)) yield api.parse(Run, data);
    }
  } catch (error) {
    throw error instanceof Failure ? error : api.unreachable(error);
  }
}
