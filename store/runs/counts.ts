import { Runs } from './runs.ts';

// Each reads one index, and only the entries that it counts.

const bound = { maxTimeMS: 2000 };

/** A run counts once, however many of its branches wait. */
export async function countRunsWaitingForPeople(): Promise<number> {
  const [counted] = await Runs.aggregate<{ runs: number }>(
    [
      { $match: { 'waiting.deciders': { $gt: '' } } },
      { $group: { _id: { $ifNull: ['$branch.of', '$_id'] } } },
      { $count: 'runs' },
    ],
    bound,
  );
  return counted?.runs ?? 0;
}

export function countDueRuns(): Promise<number> {
  return Runs.countDocuments({ checkAt: { $lte: new Date() } }, bound);
}
