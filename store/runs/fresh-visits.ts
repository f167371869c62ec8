import { LRUCache } from 'lru-cache';
import { visitKeyOf } from '../../engine/run-state.ts';
import type { RunStore } from '../../engine/run-store.ts';
import type { PartKey } from '../../schemas/runs/execution.ts';
import { hasEnded } from '../../schemas/runs/run.ts';
import { observers } from '../observers.ts';
import type { RunRecord } from './runs.ts';

// The process that has finished a step usually gets the next one a moment later. It then knows the run already, and
// knows that the new visit has no journal entry and no write yet. Answering from that saves two reads for each step.
//
// Such an answer was true at the moment of the commit, so it is what a slow worker could have read anyway. The engine
// copes with that: a compare-and-set or a claim that rests on an outdated answer fails, and it then reads again.

const justEntered = new LRUCache<string, RunRecord>({ max: 1000, ttl: 500 });

observers.push({
  runChanged({ after, finished }) {
    if (finished.length > 0 && !hasEnded(after.status)) noteFreshVisit(after);
    else justEntered.delete(after._id);
  },
});

/** For a run that this process has just stored at the beginning of a visit. */
export function noteFreshVisit(run: RunRecord): void {
  justEntered.set(run._id, run);
}

/** The store for the activity that does this step. It answers from memory until the activity reads the run again or adds to the visit. */
export function withFreshVisit(store: RunStore, key: PartKey): RunStore {
  const run = justEntered.get(key.run);
  justEntered.delete(key.run);
  if (run?.attempt !== key.attempt || run.position !== key.position) return store;
  // A call or a later turn needs the first turn from the journal, which another process may have taken meanwhile.
  if (key.call !== undefined || (key.turn ?? 1) > 1) return store;

  const prefix = `${visitKeyOf(run)}/`;
  let isRunRead = false;
  let isEmpty = true;
  const unlessEmpty =
    <T>(records: { find(key: string): Promise<T | null> }) =>
    (name: string) =>
      isEmpty && name.startsWith(prefix) ? Promise.resolve(null) : records.find(name);
  const adding =
    <T>(add: (record: T) => Promise<boolean>) =>
    (record: T) => {
      isEmpty = false;
      return add(record);
    };
  const { runs, journal, writes } = store;
  return {
    ...store,
    runs: {
      ...runs,
      find(id) {
        if (id !== run._id) return runs.find(id);
        if (isRunRead) isEmpty = false;
        const found = isRunRead ? runs.find(id) : Promise.resolve(run);
        isRunRead = true;
        return found;
      },
    },
    journal: { ...journal, find: unlessEmpty(journal), insert: adding((entry) => journal.insert(entry)) },
    writes: { ...writes, find: unlessEmpty(writes), claim: adding((claim) => writes.claim(claim)) },
  };
}
