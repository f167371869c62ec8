import { setTimeout as sleep } from 'node:timers/promises';

/** Waits until `probe` gives something truthy. The bound only ends a test that has failed. */
export async function eventually<T>(what: string, probe: () => T | Promise<T>, boundMs = 60_000) {
  for (const giveUpAt = Date.now() + boundMs; Date.now() < giveUpAt; await sleep(50)) {
    const found = await probe();
    if (found) return found as Exclude<NonNullable<T>, false>;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}
