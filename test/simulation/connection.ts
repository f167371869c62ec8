import type { RunStore } from '../../engine/run-store.ts';
import { describeCall } from './describe.ts';
import { Outage, type Process } from './process.ts';

type StoreFunction = (...args: never[]) => unknown;

/** The store as one process reaches it. Any request and any reply can be late or lost. */
export function connect(process: Process, store: RunStore): RunStore {
  const remote = <Group extends object>(group: string, functions: Group): Group => {
    const wrapped: Record<string, StoreFunction> = {};
    for (const [key, work] of Object.entries(functions) as [string, StoreFunction][]) {
      const name = `${group}.${key}`;
      wrapped[key] = (...args) => callStore(process, name, work, args);
    }
    return wrapped as Group;
  };
  const { runs, tree, values, journal, writes, waits } = store;
  const remoteWrites = remote('writes', writes);
  return {
    runs: remote('runs', runs),
    tree: {
      ...remote('tree', tree),
      readChildEnds: (...args) => readStream(process, 'tree.readChildEnds', tree.readChildEnds(...args)),
    },
    journal: remote('journal', journal),
    waits: remote('waits', waits),
    sentEvents: remote('sentEvents', store.sentEvents),
    writes: {
      ...remoteWrites,
      readOfRuns: (ids) => readStream(process, 'writes.readOfRuns', writes.readOfRuns(ids)),
      recordEnd: (write, end) => throughOutage(process, () => remoteWrites.recordEnd(write, end)),
    },
    // Small values stay inside their records, and plans are cached.
    values: {
      store: (value, holder) => process.callLocally('values.store', () => values.store(value, holder)),
      storeAnswer: (answer, holder) =>
        process.callLocally('values.storeAnswer', () => values.storeAnswer(answer, holder)),
      load: (stored) => process.callLocally('values.load', () => values.load(stored)),
    },
    loadPlan: (id) => process.callLocally('loadPlan', () => store.loadPlan(id)),
  };
}

async function callStore(
  process: Process,
  name: string,
  work: StoreFunction,
  args: never[],
): Promise<unknown> {
  const { world } = process;
  const { faults, random, trace } = world;
  const weight = faults.weightOf(name);
  const apply = async () => {
    const result = await work(...args);
    const text = trace && describeCall(name, args, result);
    if (text) trace(process.name, text);
    return result;
  };
  await process.travel('before', name);
  if (faults.strikes('request to the store is lost', weight)) {
    trace?.(process.name, `LOSES its request ${name}`);
    throw Outage.instance;
  }
  if (faults.strikes('request to the store arrives after its caller gave up', weight)) {
    trace?.(process.name, `GIVES UP on ${name}, which is still on its way`);
    world.after(random.duration(1, 30_000), () => void apply());
    throw Outage.instance;
  }
  const result = await apply();
  await process.travel('after', name);
  if (!faults.strikes('reply of the store is lost', weight)) return result;
  trace?.(process.name, `LOSES the reply to ${name}`);
  throw Outage.instance;
}

async function* readStream<T>(process: Process, name: string, stream: AsyncIterable<T>): AsyncIterable<T> {
  const readAll = async () => {
    const items = [];
    for await (const item of stream) items.push(item);
    return items;
  };
  yield* (await callStore(process, name, readAll, [])) as T[];
}

async function throughOutage(process: Process, work: () => Promise<void>): Promise<void> {
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof Outage)) throw error;
      await process.sleep(1000);
    }
  }
}
