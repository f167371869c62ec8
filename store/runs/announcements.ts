import { Runs, withoutSteps, type RunRecord } from './runs.ts';

export function findRunsToAnnounce(count: number): Promise<RunRecord[]> {
  return Runs.find({ 'announce.at': { $lte: new Date() } }, withoutSteps)
    .sort({ 'announce.at': 1 })
    .limit(count)
    .lean();
}

/**
 * Leaves a run that has changed meanwhile as it is.
 * @param told The members who know of its wait by now.
 */
export async function setAnnouncement(
  { _id, revision }: RunRecord,
  announce: RunRecord['announce'],
  told?: string[],
): Promise<void> {
  await Runs.updateOne({ _id, revision }, { announce, ...(told && { 'waiting.told': told }) });
}
