import { randomBytes } from 'node:crypto';

let lastTick = 0;

const ticksPerMs = 100;

const startOfId = (prefix: string, tick: number) => `${prefix}_${tick.toString(36).padStart(10, '0')}`;

/** Sorts by time of creation, and cannot be guessed. */
export function newId(prefix: string): string {
  lastTick = Math.max(lastTick + 1, Date.now() * ticksPerMs);
  return startOfId(prefix, lastTick) + randomBytes(8).toString('hex');
}

/** Every id that was made at this time or later sorts after the result. */
export function lowestIdAt(prefix: string, time: Date): string {
  return startOfId(prefix, time.getTime() * ticksPerMs);
}
