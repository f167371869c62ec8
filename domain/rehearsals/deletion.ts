import { removePlansOf } from '../../store/definitions/plans.ts';
import { findItemsOfRuns, removeItems, removeItemsOf } from '../../store/rehearsals/items.ts';
import { removeRehearsal } from '../../store/rehearsals/rehearsals.ts';
import type { RunRecord } from '../../store/runs/runs.ts';

/** What rehearsals show of a run goes with it. */
export async function forgetRehearsed(runs: RunRecord[]): Promise<void> {
  const owners = new Map(runs.map((run) => [run._id, run.owner]));
  const items = await findItemsOfRuns([...owners.keys()]);
  // Another member's case file may name the same run, and is theirs to keep.
  const own = items.filter(({ run, owner }) => owners.get(run) === owner);
  if (own.length > 0) await removeItems(own.map((item) => item._id));
}

/** Its own record goes last, so that the duty `rehearsals` finishes a removal that was cut off. */
export async function eraseRehearsal(rehearsal: string): Promise<void> {
  await removeItemsOf(rehearsal);
  await removePlansOf(rehearsal);
  await removeRehearsal(rehearsal);
}
