import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { limits } from '../schemas/limits.ts';
import { Run } from '../schemas/runs/run.ts';
import { route, type Api } from './api.ts';
import { isTransient, StellwerkError, wrongUsage } from './errors.ts';
import { watchEvents } from './events.ts';

export interface StartOptions {
  /** A key that you used before for this workflow gives that run. By default one is made for this call. */
  idempotencyKey?: string;
  /** Runs the saved draft as a test. Its writes are real. */
  draft?: boolean;
}

const retryDelaysMs = [500, 1000, 2000, 4000];

export function checkIdempotencyKey(key: string, name: string): void {
  if (/^[\x20-\x7e]+$/.test(key.trim()) && key.trim().length <= limits.idempotencyKeyCharacters) return;
  throw wrongUsage(`${name} must be 1 to ${limits.idempotencyKeyCharacters} ASCII characters.`);
}

/** The idempotency key makes it safe to repeat a start whose answer was lost. */
export async function startRun(
  api: Api,
  workflow: string,
  input: object,
  { idempotencyKey = randomUUID(), draft = false }: StartOptions,
): Promise<Run> {
  checkIdempotencyKey(idempotencyKey, 'idempotencyKey');
  const path = route`/workflows/${workflow}/runs`;
  const request = { body: { input, draft }, headers: { 'Idempotency-Key': idempotencyKey } };
  for (let attempt = 0; ; attempt++) {
    try {
      return await api.call('POST', path, Run, request);
    } catch (error) {
      if (!(error instanceof StellwerkError) || error.details.isWrongUsage) throw error;
      if (isTransient(error) && attempt < retryDelaysMs.length) await sleep(retryDelaysMs[attempt]);
      // Only a refusal of the first attempt proves that nothing has started.
      else if (attempt === 0 && (error.details.status ?? 500) < 500) throw error;
      else throw new StellwerkError(error.message, { ...error.details, idempotencyKey });
    }
  }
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
