import type { ActiveStep } from './active-step.ts';
import type { EntryType, Stored } from './records.ts';

// The journal keeps what a step must not ask for twice: a model's turn, the result of a call, a read.

export async function recall<T>({ store }: ActiveStep, key: string): Promise<T | undefined> {
  const entry = await store.journal.find(key);
  return entry ? store.values.load(entry.content as Stored<T>) : undefined;
}

/** The entries of one type under `prefix/`, by key. */
export async function recallUnder<T>(
  { store }: ActiveStep,
  prefix: string,
  type: EntryType,
): Promise<Map<string, T>> {
  const entries = await store.journal.findUnder(prefix, type);
  const loading = entries.map(
    async ({ _id, content }) => [_id, await store.values.load(content as Stored<T>)] as const,
  );
  return new Map(await Promise.all(loading));
}

/** Gives what the journal holds from now on. Of two workers that race, both go on with the value of the first. */
export async function record<T>(step: ActiveStep, type: EntryType, key: string, value: T): Promise<T> {
  const entry = {
    _id: key,
    ...step.holder,
    type,
    content: await step.storeValue(value),
    createdAt: step.now(),
  };
  if (await step.store.journal.insert(entry)) return value;
  // The other's entry is gone only if the run is being deleted.
  return (await recall<T>(step, key)) ?? value;
}

/** Does the work unless its result is recorded. */
export async function once<T>(
  step: ActiveStep,
  type: EntryType,
  key: string,
  work: () => Promise<T>,
): Promise<T> {
  const recorded = await recall<T>(step, key);
  return recorded === undefined ? record(step, type, key, await work()) : recorded;
}
