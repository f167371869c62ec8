import type { DueChange } from '../../engine/run-store.ts';
import type { RunChange } from '../../engine/state.ts';
import { bare } from '../database.ts';
import { announceChange } from '../observers.ts';
import { isOpen, Runs, withoutSteps, type RunRecord } from './runs.ts';

/** Compare-and-set on the revision. Null if someone else has changed the run first. */
export async function changeRun(
  run: RunRecord,
  { set, fields = {}, finished }: RunChange,
): Promise<RunRecord | null> {
  const paths = Object.entries(fields).map(([key, field]) => [`fields.${key}`, field] as const);
  const after = await bare(Runs).findOneAndUpdate(
    { _id: run._id, revision: run.revision },
    {
      $set: { ...set, ...Object.fromEntries(paths) },
      $inc: { revision: 1, position: finished ? 1 : 0 },
      ...(finished && { $push: { steps: finished } }),
    },
    { returnDocument: 'after', projection: withoutSteps },
  );
  if (after) announceChange({ before: run, after, finished: finished ? [finished] : [] });
  return after;
}

export async function markDue(id: string, change: DueChange, atStep?: string): Promise<void> {
  await Runs.updateOne(
    { _id: id, ...isOpen, waiting: null, ...(atStep !== undefined && { 'current.step': atStep }) },
    { $set: change, $inc: { revision: 1 } },
  );
}
