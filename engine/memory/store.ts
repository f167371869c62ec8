import { parseJson, stringifyJson } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { ValueTooLarge, withoutBody } from '../failures.ts';
import type { Ports } from '../ports.ts';
import type { JournalRecord, Stored, WaitRecord, WriteRecord } from '../records.ts';
import type { FinishedStep, RunState } from '../run-state.ts';
import type { Journal, RunStore, Values, Waits, Writes } from '../run-store.ts';
import { runsInMemory, treeInMemory } from './runs.ts';

/** Everything that a `RunStore` in memory holds. Records are replaced and never changed, so callers can share them. */
export class MemoryTables {
  readonly runs = new Map<string, RunState>();
  /** By the id of their run. */
  readonly steps = new Map<string, FinishedStep[]>();
  readonly journal = new Map<string, JournalRecord>();
  readonly writes = new Map<string, WriteRecord>();
  readonly waits = new Map<string, WaitRecord>();
}

export interface MemoryOptions extends Pick<Ports, 'clock' | 'chance'> {
  tables: MemoryTables;
  loadPlan: RunStore['loadPlan'];
}

/** A `RunStore` for runs that must leave no trace, as in a rehearsal. It keeps the same contract as the one on MongoDB. */
export function memoryStore(options: MemoryOptions): RunStore {
  const { tables, loadPlan } = options;
  return {
    runs: runsInMemory(options, values),
    tree: treeInMemory(tables),
    values,
    journal: journalIn(tables),
    writes: writesIn(tables),
    waits: waitsIn(tables),
    loadPlan,
  };
}

const values: Values = {
  store(value) {
    const json = stringifyJson(value);
    return Buffer.byteLength(json) > limits.valueBytes
      ? Promise.reject(new ValueTooLarge())
      : Promise.resolve({ json });
  },
  storeAnswer: (answer, holder) =>
    values.store(answer, holder).catch(() => values.store(withoutBody(answer, new ValueTooLarge()), holder)),
  load: <T>(stored: Stored<T>) =>
    'json' in stored
      ? Promise.resolve(parseJson(stored.json) as T)
      : Promise.reject(new Error('A store in memory holds no blobs.')),
};

function select<T>(table: Map<string, T>, matches: (record: T) => boolean): Promise<T[]> {
  return Promise.resolve([...table.values()].filter(matches));
}

function journalIn({ journal }: MemoryTables): Journal {
  return {
    find: (key) => Promise.resolve(journal.get(key) ?? null),
    findUnder: (prefix, type) =>
      select(journal, (entry) => entry.type === type && entry._id.startsWith(`${prefix}/`)),
    findOfRuns: (runs, type) => select(journal, (entry) => entry.type === type && runs.includes(entry.run)),
    insert(entry) {
      const isFirst = !journal.has(entry._id);
      if (isFirst) journal.set(entry._id, entry);
      return Promise.resolve(isFirst);
    },
  };
}

function writesIn({ writes }: MemoryTables): Writes {
  const isDone = (write: WriteRecord) => write.end?.state === 'done';
  return {
    find: (key) => Promise.resolve(writes.get(key) ?? null),
    findUnder: (prefix) => select(writes, ({ _id }) => _id.startsWith(`${prefix}/`)),
    async *readOfRuns(runs) {
      yield* await select(writes, ({ run }) => runs.includes(run));
    },
    findUnfinished: (runs) => select(writes, (write) => runs.includes(write.run) && !isDone(write)),
    claim(claim) {
      const before = writes.get(claim._id);
      const isWon = (before?.attempt ?? 0) === claim.attempt - 1 && !(before && isDone(before));
      if (isWon) writes.set(claim._id, { ...before, ...claim });
      return Promise.resolve(isWon);
    },
    recordEnd({ _id, attempt }, end) {
      const write = writes.get(_id);
      const counts =
        write && (end.state === 'done' ? !isDone(write) : write.attempt === attempt && !write.end);
      if (counts) writes.set(_id, { ...write, end });
      return Promise.resolve();
    },
    replaceEnd(key, end) {
      const write = writes.get(key);
      if (write && isDone(write)) writes.set(key, { ...write, end });
      return Promise.resolve();
    },
  };
}

function waitsIn({ waits }: MemoryTables): Waits {
  const withKey = (key: string) => [...waits.values()].find((wait) => wait.key === key);
  return {
    find: (id) => Promise.resolve(waits.get(id) ?? null),
    findByKey: (key) => Promise.resolve(withKey(key) ?? null),
    findForProposal: (proposal) => select(waits, (wait) => wait.proposal === proposal),
    insert(wait) {
      const isFirst = !withKey(wait.key);
      if (isFirst) waits.set(wait._id, wait);
      return Promise.resolve(isFirst);
    },
    recordOutcome(id, outcome) {
      const wait = waits.get(id);
      if (wait && !wait.outcome) waits.set(id, { ...wait, outcome });
      return Promise.resolve();
    },
  };
}
