import { setTimeout as sleep } from 'node:timers/promises';
import { isOutage } from './database.ts';

/** How long a result that exists only in memory waits for MongoDB to come back. */
const recordingPatienceMs = 10 * 60_000;

export async function throughOutage<T>(work: () => Promise<T>): Promise<T> {
  const giveUpAt = Date.now() + recordingPatienceMs;
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (!isOutage(error) || Date.now() > giveUpAt) throw error;
      await sleep(500);
    }
  }
}
