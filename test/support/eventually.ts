import { setTimeout as sleep } from 'node:timers/promises';

/** A probe costs the product work, so a long wait asks less often. */
const pauseAfter = (waitedMs: number) => Math.min(Math.max(waitedMs / 4, 50), 500);

/** Waits until `probe` gives something truthy. The bound only ends a test that has failed. */
export async function eventually<T>(what: string, probe: () => T | Promise<T>, boundMs = 60_000) {
  for (const start = Date.now(); Date.now() < start + boundMs; await sleep(pauseAfter(Date.now() - start))) {
    const found = await probe();
    if (found) return found as Exclude<NonNullable<T>, false>;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}
