import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { z } from 'zod';
import { limits } from '../schemas/limits.ts';
import type { Answer, Api } from './api.ts';
import { isTransient, StellwerkError, wrongUsage } from './errors.ts';

const retryDelaysMs = [500, 1000, 2000, 4000];

export function checkIdempotencyKey(key: string, name: string): void {
  if (/^[\x20-\x7e]+$/.test(key.trim()) && key.trim().length <= limits.idempotencyKeyCharacters) return;
  throw wrongUsage(`${name} must be 1 to ${limits.idempotencyKeyCharacters} ASCII characters.`);
}

/** Sends a request again if its answer was lost. The idempotency key makes that safe. */
export async function postOnce<S extends z.ZodType>(
  api: Api,
  path: string,
  answer: S,
  { body, idempotencyKey = randomUUID() }: { body: object; idempotencyKey?: string },
): Promise<Answer<S>> {
  checkIdempotencyKey(idempotencyKey, 'idempotencyKey');
  const request = { body, headers: { 'Idempotency-Key': idempotencyKey } };
  for (let attempt = 0; ; attempt++) {
    try {
      return await api.call('POST', path, answer, request);
    } catch (error) {
      if (!(error instanceof StellwerkError) || error.details.isWrongUsage) throw error;
      if (isTransient(error) && attempt < retryDelaysMs.length) await sleep(retryDelaysMs[attempt]);
      // Only a refusal of the first attempt proves that nothing was stored.
      else if (attempt === 0 && (error.details.status ?? 500) < 500) throw error;
      else throw new StellwerkError(error.message, { ...error.details, idempotencyKey });
    }
  }
}
