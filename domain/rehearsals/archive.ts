import { ValueError } from '../../compiler/errors.ts';
import type { JournalRecord, WaitRecord, WriteRecord } from '../../engine/records.ts';
import type { FinishedStep, RunState } from '../../engine/run-state.ts';
import type { RunStore, RunTree } from '../../engine/run-store.ts';
import type { UndoPorts } from '../../engine/undo/fields.ts';
import { renderUndo, type RenderedUndo } from '../../engine/undo/render.ts';
import { findJournalOf } from '../../store/runs/journal.ts';
import { runStore } from '../../store/runs/run-store.ts';
import { findRunWithSteps } from '../../store/runs/runs.ts';
import { listChildren } from '../../store/runs/tree.ts';
import { findWaitsOf } from '../../store/runs/waits.ts';
import { findWritesOf } from '../../store/runs/writes.ts';
import { compute, TooMuchWork } from '../computation/compute.ts';

export type ArchivedRun = RunState & { steps: FinishedStep[] };

/** Where the runs are read from of which recordings are made. */
export interface Archive extends Pick<RunStore, 'values' | 'loadPlan'> {
  tree: Pick<RunTree, 'findBranches'>;
  findRunWithSteps(id: string): Promise<ArchivedRun | null>;
  /** Oldest first, and without branches. */
  listChildren(run: string, count: number): Promise<Pick<RunState, '_id' | 'parent'>[]>;
  findJournalOf(run: string): Promise<JournalRecord[]>;
  findWritesOf(run: string): Promise<WriteRecord[]>;
  findWaitsOf(run: string): Promise<WaitRecord[]>;
  renderUndo(run: RunState, now: Date): Promise<RenderedUndo | undefined>;
}

const worker: UndoPorts['worker'] = {
  compute: ({ workspace }, name, args) =>
    compute(workspace, name, ...args).catch((error: unknown) => {
      throw error instanceof TooMuchWork ? new ValueError(error.phrase) : error;
    }),
};

export const storedArchive: Archive = {
  values: runStore.values,
  tree: runStore.tree,
  loadPlan: (id) => runStore.loadPlan(id),
  findRunWithSteps,
  listChildren: (run, count) => listChildren([run], count),
  findJournalOf,
  findWritesOf,
  findWaitsOf,
  renderUndo: (run, now) => renderUndo({ store: runStore, worker }, run, now),
};
