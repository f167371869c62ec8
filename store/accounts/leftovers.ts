import type { WriteRecord } from '../../engine/records.ts';
import { Conversations } from '../chat/conversations.ts';
import type { Owned } from '../database.ts';
import { isOpen, present, Runs, withoutSteps, type RunRecord } from '../runs/runs.ts';
import { Writes } from '../runs/writes.ts';

// What a member, or a whole workspace, has under way when an account is to be deleted.

export type Holder = Owned | { workspace: string };

export function countOpenRoots(holder: Holder): Promise<number> {
  return Runs.countDocuments({ ...holder, 'parent.run': null, ...isOpen, ...present });
}

export function findOwnersOfOpenRuns(workspace: string): Promise<string[]> {
  return Runs.distinct('owner', { workspace, ...isOpen });
}

export function readUnfinishedWrites(holder: Holder): AsyncIterable<WriteRecord> {
  return Writes.find({ ...holder, 'end.state': { $ne: 'done' } })
    .lean()
    .cursor();
}

/** Other members' runs that wait for a decision of this one. */
export function findRunsWaitingFor({ owner }: Owned): Promise<RunRecord[]> {
  return Runs.find({ 'waiting.deciders': owner, owner: { $ne: owner }, ...isOpen }, withoutSteps).lean();
}

/** The duty `deleted-conversations` removes them with their replies. */
export async function markConversationsDeleted(holder: Owned): Promise<void> {
  await Conversations.updateMany(
    { ...holder, deletedAt: { $exists: false } },
    { $set: { deletedAt: new Date(), title: '' }, $inc: { revision: 1 } },
  );
}
