import { createHash, randomBytes } from 'node:crypto';
import { canonicalJson } from '../schemas/json.ts';

let lastTick = 0;

/** Sorts by time of creation, and cannot be guessed. */
export function newId(prefix: string): string {
  lastTick = Math.max(lastTick + 1, Date.now() * 100);
  return `${prefix}_${lastTick.toString(36).padStart(10, '0')}${randomBytes(8).toString('hex')}`;
}

export function fingerprint(value: unknown): string {
  return createHash('sha256').update(canonicalJson(value)).digest('hex').slice(0, 32);
}
