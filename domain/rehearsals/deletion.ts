import { removePlansOf } from '../../store/definitions/plans.ts';
import { findItemsOfRuns, idsOfItems, removeItems } from '../../store/rehearsals/items.ts';
import { removeRehearsal } from '../../store/rehearsals/rehearsals.ts';
import { removeJournalOf } from '../../store/runs/journal.ts';
import type { RunRecord } from '../../store/runs/runs.ts';
import { removeValuesOf } from '../../store/runs/values.ts';
import { removeWaitsOf } from '../../store/runs/waits.ts';

/** Removes what the steps stored while these items were replayed. */
async function clearScratch(...items: string[]): Promise<void> {
  await Promise.all([removeJournalOf, removeWaitsOf, removeValuesOf].map((remove) => remove(...items)));
}

async function eraseItems(items: string[]): Promise<void> {
  if (items.length === 0) return;
  await clearScratch(...items);
  await removeItems(items);
}

/** What rehearsals show of a run goes with it. */
export async function forgetRehearsed(runs: RunRecord[]): Promise<void> {
  const owners = new Map(runs.map((run) => [run._id, run.owner]));
  const items = await findItemsOfRuns([...owners.keys()]);
  // Another member's case file may name the same run, and is theirs to keep.
  await eraseItems(items.filter(({ run, owner }) => owners.get(run) === owner).map((item) => item._id));
}

/** Its own record goes last, so that the duty `rehearsals` finishes a removal that was cut off. */
export async function eraseRehearsal(rehearsal: string): Promise<void> {
  await eraseItems(await idsOfItems(rehearsal));
  await removePlansOf(rehearsal);
  await removeRehearsal(rehearsal);
}
