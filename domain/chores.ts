import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import type { Logger } from 'pino';
import { isOutage } from './errors.ts';
import { DiskFull } from './storage.ts';

const firstPauseMs = 2000;
const longestPauseMs = 5 * 60_000;

/** Only in memory: a process that starts anew may as well try each item again at once. */
const setbacks = new LRUCache<string, { count: number; until: Date }>({ max: 10_000 });

interface Chore<T> {
  /** What is done, for the log, such as "Checking a run". */
  name: string;
  idOf: (item: T) => string;
  work: (item: T) => Promise<unknown>;
  /** Stores when a failed item is due again, so that it does not fill the next query for due items. */
  putOff?: (item: T, until: Date) => Promise<unknown>;
  /** By default one after another. */
  atOnce?: number;
}

/**
 * Does background work on each item. An item that fails is logged and left alone for a growing time, and
 * the others go on. Only an outage of MongoDB ends the round, since it would fail them all.
 */
export async function doChore<T>(log: Logger, items: T[], chore: Chore<T>): Promise<void> {
  const limit = pLimit(chore.atOnce ?? 1);
  try {
    await limit.map(items, (item) => doAlone(log, item, chore));
  } finally {
    limit.clearQueue();
  }
}

async function doAlone<T>(log: Logger, item: T, { name, idOf, work, putOff }: Chore<T>): Promise<void> {
  const key = `${name}/${idOf(item)}`;
  const before = setbacks.get(key);
  // An item with a stored time is due when that says so, which may be early because it has changed.
  if (!putOff && before && before.until.getTime() > Date.now()) return;
  try {
    await work(item);
    setbacks.delete(key);
  } catch (error) {
    // A full disk must not end the round, since retention comes later in it and makes room.
    if (isOutage(error) && !(error instanceof DiskFull)) throw error;
    const count = before?.count ?? 0;
    const until = new Date(Date.now() + Math.min(firstPauseMs * 2 ** count, longestPauseMs));
    setbacks.set(key, { count: count + 1, until });
    log.error({ item: idOf(item), until, err: error }, `${name} failed, and is tried again later.`);
    await putOff?.(item, until);
  }
}
