import { parseJson, stringifyJson } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { ValueTooLarge, withoutBody } from '../failures.ts';
import type { Ports } from '../ports.ts';
import type { EntryType, JournalRecord, Stored, WaitRecord, WriteRecord } from '../records.ts';
import type { FinishedStep, RunState } from '../run-state.ts';
import type { Journal, RunStore, Values, Waits, Writes } from '../run-store.ts';
import type { SentEvent } from '../sent-events/store.ts';
import { runsInMemory, treeInMemory } from './runs.ts';
import { sentEventsInMemory } from './sent-events.ts';
import { Index } from './table-index.ts';

/** Everything that a `RunStore` in memory holds. Records are replaced and never changed, so callers can share them. */
export class MemoryTables {
  readonly runs = new Map<string, RunState>();
  /** By the id of their run. */
  readonly steps = new Map<string, FinishedStep[]>();
  readonly journal = new Map<string, JournalRecord>();
  readonly writes = new Map<string, WriteRecord>();
  readonly waits = new Map<string, WaitRecord>();
  readonly sentEvents = new Map<string, SentEvent>();
  /** `run/event` for each receipt in the journal. */
  readonly usedEvents = new Set<string>();
  readonly indexes = {
    runsByKey: new Index(),
    runsByWorkflow: new Index(),
    runsByVisit: new Index(),
    runsByAncestor: new Index(),
    /** These two have a record under its run's id, and under each start of its key that ends in a slash. */
    journal: new Index(),
    writes: new Index(),
    waitsByKey: new Index(),
    waitsByProposal: new Index(),
  };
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
    sentEvents: sentEventsInMemory(tables),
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

function keysOf({ _id, run }: JournalRecord | WriteRecord): string[] {
  return [run, ...[..._id.matchAll(/\//g)].map(({ index }) => _id.slice(0, index + 1))];
}

function journalIn({ journal, usedEvents, indexes }: MemoryTables): Journal {
  const select = (keys: string[], type: EntryType) =>
    Promise.resolve(indexes.journal.find(journal, keys).filter((entry) => entry.type === type));
  return {
    find: (key) => Promise.resolve(journal.get(key) ?? null),
    findUnder: (prefix, type) => select([`${prefix}/`], type),
    findOfRuns: select,
    insert(entry) {
      const use = entry.usedEvent && `${entry.usedEvent.run}/${entry.usedEvent.id}`;
      if (journal.has(entry._id) || (use && usedEvents.has(use))) return Promise.resolve(false);
      journal.set(entry._id, entry);
      indexes.journal.add(entry._id, keysOf(entry));
      if (use) usedEvents.add(use);
      return Promise.resolve(true);
    },
  };
}

function writesIn({ writes, indexes }: MemoryTables): Writes {
  const select = (keys: string[]) => Promise.resolve(indexes.writes.find(writes, keys));
  const isDone = (write: WriteRecord) => write.end?.state === 'done';
  return {
    find: (key) => Promise.resolve(writes.get(key) ?? null),
    findUnder: (prefix) => select([`${prefix}/`]),
    async *readOfRuns(runs) {
      yield* await select(runs);
    },
    findUnfinished: async (runs) => (await select(runs)).filter((write) => !isDone(write)),
    claim(claim) {
      const before = writes.get(claim._id);
      const isWon = (before?.attempt ?? 0) === claim.attempt - 1 && !(before && isDone(before));
      if (isWon) {
        writes.set(claim._id, { ...before, ...claim });
        indexes.writes.add(claim._id, keysOf(claim));
      }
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

function waitsIn({ waits, indexes }: MemoryTables): Waits {
  const withKey = (key: string) => indexes.waitsByKey.find(waits, [key])[0];
  return {
    find: (id) => Promise.resolve(waits.get(id) ?? null),
    findByKey: (key) => Promise.resolve(withKey(key) ?? null),
    findForProposal: (proposal) => Promise.resolve(indexes.waitsByProposal.find(waits, [proposal])),
    insert(wait) {
      if (withKey(wait.key)) return Promise.resolve(false);
      waits.set(wait._id, wait);
      indexes.waitsByKey.add(wait._id, [wait.key]);
      indexes.waitsByProposal.add(wait._id, [wait.proposal]);
      return Promise.resolve(true);
    },
    recordOutcome(id, outcome, seating) {
      const wait = waits.get(id);
      if (wait && !wait.outcome) waits.set(id, { ...wait, outcome, ...(seating && { seating }) });
      return Promise.resolve();
    },
  };
}
