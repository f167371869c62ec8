import { randomBytes } from 'node:crypto';

let lastTick = 0;

/** Sorts by time of creation, and cannot be guessed. */
export function newId(prefix: string): string {
  lastTick = Math.max(lastTick + 1, Date.now() * 100);
  return `${prefix}_${lastTick.toString(36).padStart(10, '0')}${randomBytes(8).toString('hex')}`;
}
