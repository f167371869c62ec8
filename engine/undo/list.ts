import type { ActiveStep } from '../active-step.ts';
import { fingerprint } from '../fingerprint.ts';
import { record } from '../journal.ts';
import type { Stored } from '../records.ts';
import type { RunState } from '../run-state.ts';
import type { RunStore } from '../run-store.ts';
import { undoStepId, type UndoLink } from './state.ts';
import type { WriteToUndo } from './survey.ts';

// The writes that an undo run takes back are listed once, in its journal. The n-th visit takes back the n-th of them,
// so each write has one key for its undo. The list has pages, so that a visit does not load all of it.

const writesPerPage = 50;

const pageKey = (run: string, list: string, index: number) =>
  `${run}/${undoStepId}/list/${list}/${Math.floor(index / writesPerPage)}`;

/** Two workers may come to different lists. Each goes under its own fingerprint, and the run names the one that counts. */
export async function recordList(
  step: ActiveStep,
  writes: WriteToUndo[],
): Promise<NonNullable<UndoLink['list']>> {
  const id = fingerprint(writes);
  for (let from = 0; from < writes.length; from += writesPerPage)
    await record(step, 'undo', pageKey(step.run._id, id, from), writes.slice(from, from + writesPerPage));
  return { id, length: writes.length };
}

/** The next `count` writes of the list, from the one that the undo run's current visit is for. */
export async function readRemaining(
  { journal, values }: RunStore,
  { _id, undoes, current }: RunState,
  count: number,
): Promise<WriteToUndo[]> {
  const { id = '', length = 0 } = undoes?.list ?? {};
  const first = current.visit - 1;
  const writes: WriteToUndo[] = [];
  for (let index = first; index < Math.min(first + count, length); index = first + writes.length) {
    const page = await journal.find(pageKey(_id, id, index));
    if (!page) throw new Error(`The list of ${_id} is not in its journal.`);
    writes.push(...(await values.load(page.content as Stored<WriteToUndo[]>)).slice(index % writesPerPage));
  }
  return writes.slice(0, count);
}
