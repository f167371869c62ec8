import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import mongoose from 'mongoose';
import { required, schemaOptions } from './database.ts';
import { sharedReads } from './shared-reads.ts';

// Keys, members, workflows, installations and integrations are read several times for every run. A process
// that is the database's only user sees each change of them, and so can remember them without being stale.

/** How long a look at the mark holds, and so how long a second process waits after setting it. */
const leaseMs = 1000;

const Sharing = mongoose.model(
  'Sharing',
  new mongoose.Schema<{ _id: string; isKnown: boolean }>({ _id: required, isKnown: Boolean }, schemaOptions),
  'sharing',
);

const memory = new LRUCache<string, Promise<unknown>>({ max: 1000 });
let mayBeSole = false;
let soleUntil = 0;
let kinds = 0;

/** For the process that runs the embedded server. */
export function assumeSoleUse(): void {
  mayBeSole = true;
}

/** Every process calls this before it serves, and all but the sole user mark the database as shared. The mark stays for good. */
export async function announceUse(): Promise<void> {
  if (mayBeSole) return;
  if (await Sharing.exists({ _id: 'shared', isKnown: true })) return;
  await Sharing.updateOne({ _id: 'shared' }, { $setOnInsert: { isKnown: false } }, { upsert: true });
  await sleep(leaseMs);
  await Sharing.updateOne({ _id: 'shared' }, { isKnown: true });
}

/** For a command that has changed the database beside a running server, which forgets all it remembers with each lease. */
export async function waitUntilForgotten(): Promise<void> {
  await sleep(leaseMs);
}

const renewLease = sharedReads(async () => {
  if (performance.now() < soleUntil) return;
  const askedAt = performance.now();
  if (await Sharing.exists({ _id: 'shared' })) mayBeSole = false;
  else soleUntil = askedAt + leaseMs;
  memory.clear();
});

/** A read of a collection whose schema has `forgetOnChange`. Callers share the result, and must not change it. */
export function remembered<Key extends string[], T>(read: (...key: Key) => Promise<T>) {
  const readShared = sharedReads(read);
  const kind = ++kinds;
  return async (...key: Key): Promise<T> => {
    if (mayBeSole && performance.now() >= soleUntil) await renewLease();
    if (performance.now() >= soleUntil) return readShared(...key);
    const name = JSON.stringify([kind, key]);
    const known = memory.get(name) as Promise<T> | undefined;
    if (known) return known;
    const reading = readShared(...key);
    memory.set(name, reading);
    reading.catch(() => memory.delete(name));
    return reading;
  };
}

const everyWrite = /update|replace|delete|save/i;

/** A schema's plugin, which does not see `insertMany` and `bulkWrite`. A write that failed may have been made, so it counts too. */
export function forgetOnChange(schema: mongoose.Schema): void {
  schema.post(everyWrite, () => memory.clear());
  schema.post(everyWrite, { errorHandler: true }, () => memory.clear());
}
