import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import { isOutage } from './errors.ts';
import type { WorkerServices } from './services.ts';
import { DiskFull } from './storage.ts';

/**
 * Background work that belongs to no run. What is due follows from MongoDB alone, so no crash loses any of it.
 * Each worker looks whether something is due, and only then starts the duty's workflow in Temporal.
 */
export interface Duty {
  /** How often a worker looks. */
  everyMs: number;
  /** One round of the duty does these in order. */
  sweeps: Sweep<unknown>[];
}

/** Finds due items of one kind, and works on each. The work must be safe to do twice. */
export interface Sweep<Item> {
  /** What is done to one item, for the log, such as "Checking a run". */
  name: string;
  findDue(services: WorkerServices): Promise<Item[]>;
  idOf(item: Item): string;
  work(item: Item, services: WorkerServices): Promise<unknown>;
  /** Stores when a failed item is due again, so that it does not fill the next query for due items. */
  putOff?(item: Item, until: Date): Promise<unknown>;
  /** How many items are worked on at the same time. By default one. */
  atOnce?: number;
  /** An item is no longer due after the work, so rounds follow each other at once until none is found. */
  drains?: boolean;
}

const firstPauseMs = 2000;
const longestPauseMs = 5 * 60_000;

/** Kept only in memory, since a process that starts anew may as well try each item again at once. */
const failures = new LRUCache<string, { count: number; until: Date }>({ max: 10_000 });

const keyOf = <Item>(sweep: Sweep<Item>, item: Item) => `${sweep.name}/${sweep.idOf(item)}`;

export async function isDue(services: WorkerServices, duty: Duty): Promise<boolean> {
  for (const sweep of duty.sweeps) if ((await dueItems(services, sweep)).length > 0) return true;
  return false;
}

/**
 * Works once on all that the duty's sweeps find, and says whether another round should follow at once.
 * An item that fails is logged and left alone for a growing time, while the others go on.
 */
export async function doRound(services: WorkerServices, duty: Duty): Promise<'more' | 'done'> {
  let hasMore = false;
  for (const sweep of duty.sweeps) {
    const items = await dueItems(services, sweep);
    const limit = pLimit(sweep.atOnce ?? 1);
    try {
      await limit.map(items, (item) => workOn(services, sweep, item));
    } finally {
      limit.clearQueue();
    }
    if (sweep.drains && items.length > 0) hasMore = true;
  }
  return hasMore ? 'more' : 'done';
}

async function dueItems<Item>(services: WorkerServices, sweep: Sweep<Item>): Promise<Item[]> {
  const items = await sweep.findDue(services);
  // An item with a stored time is due when that says so, which may be early because the item has changed.
  if (sweep.putOff) return items;
  return items.filter((item) => (failures.get(keyOf(sweep, item))?.until.getTime() ?? 0) <= Date.now());
}

async function workOn<Item>(services: WorkerServices, sweep: Sweep<Item>, item: Item): Promise<void> {
  const key = keyOf(sweep, item);
  try {
    await sweep.work(item, services);
    failures.delete(key);
  } catch (error) {
    // An outage of MongoDB would fail every item, so it ends the round. A full disk fails only those that store.
    if (isOutage(error) && !(error instanceof DiskFull)) throw error;
    const count = failures.get(key)?.count ?? 0;
    const until = new Date(Date.now() + Math.min(firstPauseMs * 2 ** count, longestPauseMs));
    failures.set(key, { count: count + 1, until });
    services.log.error(
      { item: sweep.idOf(item), until, err: error },
      `${sweep.name} failed, and is tried again later.`,
    );
    await sweep.putOff?.(item, until);
  }
}
