import { randomInt } from 'node:crypto';
import { bare, provisionally } from '../database.ts';
import { announceChange } from '../observers.ts';
import { Runs, withoutSteps, type FinishedStep, type RunChange, type RunRecord } from './runs.ts';

/** So that no later change comes to the revision of a provisional one that a crash has undone. */
const revisionLeap = () => randomInt(2 ** 20, 2 ** 32);

export interface Progress {
  change: RunChange;
  finished: FinishedStep[];
  /** It need not wait for the disk. */
  isProvisional?: boolean;
}

export function compareAndSet({ _id, revision }: RunRecord, { change, finished, isProvisional }: Progress) {
  const update = {
    $set: change,
    $inc: { revision: isProvisional ? revisionLeap() : 1, position: finished.length },
    ...(finished.length > 0 && { $push: { steps: { $each: finished } } }),
  };
  return { filter: { _id, revision }, update, options: isProvisional ? provisionally : {} };
}

/** The run as a change leaves it, but for its revision. */
export function withChange(before: RunRecord, change: RunChange, finished: FinishedStep[]): RunRecord {
  const run = { ...before, fields: { ...before.fields }, visits: { ...before.visits } };
  for (const [path, value] of Object.entries(change)) {
    const [, part, key] = /^(fields|visits)\.(.+)$/.exec(path) ?? [];
    if (key === undefined) Object.assign(run, { [path]: value });
    else Object.assign(part === 'fields' ? run.fields : run.visits, { [key]: value });
  }
  run.position += finished.length;
  return run;
}

/** How a run's state changes. Null if someone else changed it first. */
export async function changeRun(
  run: RunRecord,
  change: RunChange,
  { finished = [], isProvisional }: Partial<Omit<Progress, 'change'>> = {},
): Promise<RunRecord | null> {
  const { filter, update, options } = compareAndSet(run, { change, finished, isProvisional });
  const after = await bare(Runs).findOneAndUpdate(filter, update, {
    ...options,
    returnDocument: 'after',
    projection: withoutSteps,
  });
  if (after) announceChange({ before: run, after, finished });
  return after;
}
