import { intakePace } from '../../capacity/pace.ts';
import { initialState, type NewRun } from '../../engine/new-run.ts';
import type { RunOwned } from '../../engine/records.ts';
import { DiskFull } from '../database.ts';
import { loadPlan } from '../definitions/plans.ts';
import { requireRoom } from '../disk.ts';
import { newId } from '../ids.ts';
import { noteFreshVisit } from './fresh-visits.ts';
import { insertNumberedRun } from './numbers.ts';
import type { RunRecord } from './runs.ts';
import { removeValuesOf, storeValue } from './values.ts';

/** About what a run's records take in MongoDB and Temporal, without its values. */
export const bytesPerRun = 4096;

/** Stores a run, unless one has its idempotency key. The relay starts it if the caller does not. */
export async function createRun(
  given: NewRun & Pick<RunRecord, 'chat'>,
): Promise<{ run: RunRecord; isNew: boolean }> {
  // The id is made second, so that a search by `lowestIdAt` finds every run that has begun since a given time.
  const now = new Date();
  const id = newId('run');
  const plan = await loadPlan(given.plan);
  // When the disk is nearly full, open runs may still start their children, and ended ones be undone.
  const purpose = (given.parent ?? given.undoes) ? 'open run' : 'new work';
  await requireRoom(given.workspace, bytesPerRun, purpose);
  const values = { store: <T>(value: T, holder: RunOwned) => storeValue(value, holder, purpose) };
  const state = await initialState(given, { id, plan, now, values }).catch(async (error: unknown) => {
    // Some of its values may have found room.
    if (error instanceof DiskFull) await removeValuesOf(id);
    throw error;
  });
  const insert = () => insertNumberedRun(state);
  // While new runs wait here, so do their senders. A child goes at the pace of its parent's step.
  const run = await (given.parent ? insert() : intakePace.run(given.workspace, insert));
  const isNew = run._id === id;
  if (isNew) noteFreshVisit(run);
  else await removeValuesOf(id);
  return { run, isNew };
}
