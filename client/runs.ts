import type { Localized } from '../schemas/localize.ts';
import { Run } from '../schemas/runs/run.ts';
import { route, type Api } from './api.ts';
import { watchEvents } from './events.ts';
import { postOnce } from './idempotency.ts';

export interface StartOptions {
  /** A key that you used before for this workflow gives that run. By default one is made for this call. */
  idempotencyKey?: string;
  /** Runs the saved draft as a test. Its writes are real. */
  draft?: boolean;
}

export function startRun(
  api: Api,
  workflow: string,
  input: object,
  { idempotencyKey, draft = false }: StartOptions,
): Promise<Localized<Run>> {
  return postOnce(api, route`/workflows/${workflow}/runs`, Run, { body: { input, draft }, idempotencyKey });
}

interface Watch {
  stop: AbortSignal;
  /** Whether an abridged event is not enough. */
  needsWhole: (run: Run) => boolean;
  patienceMs?: number;
}

/** Gives the run after each change, and `lost` once per outage. */
export function watchRun(api: Api, id: string, { stop, needsWhole, patienceMs }: Watch) {
  const read = (data: string) => {
    const run = api.parse(Run, data);
    return run.abridged && needsWhole(run) ? api.get(route`/runs/${id}`, Run) : run;
  };
  return watchEvents(api, route`/runs/${id}/events`, stop, read, patienceMs);
}
