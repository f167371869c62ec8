import { undo } from '../../engine/undo/start.ts';
import { isUndoable } from '../../schemas/runs/undo.ts';
import type { Cluster } from './cluster.ts';
import type { Evidence, LedgerEntry } from './evidence.ts';
import type { Sabotage } from './sabotage.ts';
import type { World } from './world.ts';

/** The owner asks twice for the undo of a run that has ended, and so races their own retry and their own request. */
export function startUndoing(world: World, cluster: Cluster, workflow: string): void {
  if (!workflow.startsWith('undo-')) return;
  world.onRunChange(({ _id, status, parent, undoes }, before) => {
    if (parent || undoes || status === before?.status || !isUndoable(status)) return;
    const request = () =>
      void cluster.attempt(async (ports) => undo(ports, await ports.store.runs.find(_id)));
    const afterMs = world.random.duration(1, 60_000);
    for (const laterMs of [0, world.random.duration(1, 1000)]) world.after(afterMs + laterMs, request);
  });
}

const isUndo = ({ ref }: LedgerEntry) => ref.endsWith('/undo');
const undoes = (undoEntry: LedgerEntry, { ref }: LedgerEntry) => undoEntry.ref === `${ref}/undo`;

/** An undo needs its write, the writes of one run are taken back newest first, and a run that is being undone writes no more. */
export function* findWrongUndos({ ledger }: Evidence): Iterable<string> {
  const undos = ledger.filter(isUndo);
  const writeOf = (entry: LedgerEntry) => ledger.find((write) => undoes(entry, write));
  for (const entry of undos) {
    const { receipt, input, origin } = entry;
    const write = ledger.find((each) => undoes(entry, each) && each.receipt === input.takesBack);
    if (!write || write.arrivedAt > origin.sentAt) {
      yield `${receipt} undoes a write that the service did not have, ${JSON.stringify(input)}.`;
      continue;
    }
    const isOfOlder = (other: LedgerEntry) => {
      const older = writeOf(other);
      return (
        older &&
        older.ref !== write.ref &&
        older.origin.runs[0] === write.origin.runs[0] &&
        older.origin.sentAt < write.origin.sentAt
      );
    };
    const first = undos.find(({ ref }) => ref === entry.ref)!;
    if (undos.some((other) => other.origin.sentAt < first.origin.sentAt && isOfOlder(other)))
      yield `${receipt} came after the undo of an older write.`;
  }
  for (const { receipt, origin } of ledger.filter((entry) => !isUndo(entry))) {
    if (undos.some((entry) => entry.origin.sentAt < origin.claimedAt))
      yield `${receipt} was claimed after its run had begun to be undone.`;
  }
}

/** A run that is to be undone gets one undo run. Once that has completed, each write is taken back or said to be left. */
export function* findLostUndos({ runs, evidence: { ledger, misses } }: World): Iterable<string> {
  const [root, ...others] = runs.values();
  if (!root || !isUndoable(root.status)) return;
  const undoRuns = others.filter((run) => run.undoes);
  const isDue = root.undoOn?.includes(root.status) || root.undo;
  if (isDue && root.undo?.stage !== 'refused' && undoRuns.length !== 1)
    yield `${root._id} was to be undone, and has ${undoRuns.length} undo runs.`;
  const [undoRun] = undoRuns;
  if (undoRun?.status !== 'completed') return;
  for (const write of ledger.filter((entry) => !isUndo(entry))) {
    const isLeft = undoRun.undoes?.left.some(({ step }) => write.ref.endsWith(`/${step}`));
    // A person who has overlooked a write has said that it was not made.
    const wasOverlooked = misses.some(({ ref }) => ref === write.ref);
    if (!isLeft && !wasOverlooked && !ledger.some((entry) => undoes(entry, write)))
      yield `${write.receipt} was neither taken back nor named as left.`;
  }
}

/** The list of an undo has each write twice. */
export const doubledUndo: Sabotage = {
  store: ({ store }) => ({
    ...store,
    writes: {
      ...store.writes,
      async *readOfRuns(runs) {
        for await (const write of store.writes.readOfRuns(runs)) yield* [write, write];
      },
    },
  }),
};

/** A retry does not see that the run is being undone. */
export const retriedAfterUndo: Sabotage = {
  store: ({ store }) => ({
    ...store,
    runs: {
      ...store.runs,
      async find(id) {
        const run = await store.runs.find(id);
        const hasEndedUndo = run?.undo?.stage === 'started' && (await store.runs.find(run.undo.run))?.endedAt;
        return hasEndedUndo ? { ...run, undo: null } : run;
      },
    },
  }),
};
