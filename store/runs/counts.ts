import { Runs } from './runs.ts';

// Each reads one index, and only the entries that it counts.

const bound = { maxTimeMS: 2000 };

export function countRunsWaitingForPeople(): Promise<number> {
  return Runs.countDocuments({ 'waiting.deciders': { $gt: '' } }, bound);
}

export function countDueRuns(): Promise<number> {
  return Runs.countDocuments({ checkAt: { $lte: new Date() } }, bound);
}
