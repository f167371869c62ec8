import mongoose from 'mongoose';
import { limits } from '../../schemas/limits.ts';
import type { Recipient } from '../../schemas/notices/notices.ts';
import { ownedPaths, required, schemaOptions } from '../database.ts';

/** A notice that has yet to be delivered. */
export interface NoticeRecord extends Recipient {
  _id: string;
  run: string;
  attempt: number;
  /** Null for a failure. */
  wait: string | null;
  /** It tells that the run's `undoOn` was refused, and not of a wait or a failure. */
  isOfUndo?: true;
  reminder: number;
  createdAt: Date;
  /** When the duty `notices` makes sure that Temporal is at it. */
  checkAt: Date;
}

const Notices = mongoose.model(
  'Notice',
  new mongoose.Schema<NoticeRecord>(
    {
      ...ownedPaths,
      channel: required,
      run: required,
      attempt: Number,
      wait: String,
      isOfUndo: Boolean,
      reminder: Number,
      createdAt: Date,
      checkAt: Date,
    },
    schemaOptions,
  )
    .index({ owner: 1, channel: 1, createdAt: 1 })
    .index({ checkAt: 1 })
    .index({ createdAt: 1 }, { expireAfterSeconds: limits.noticeDays * 24 * 3600 }),
  'notices',
);

export async function queueNotice({ _id, ...notice }: NoticeRecord): Promise<void> {
  await Notices.updateOne({ _id }, { $setOnInsert: notice }, { upsert: true });
}

export async function findRecipientsToCheck(): Promise<Recipient[]> {
  const groups = await Notices.aggregate<{ _id: Recipient }>([
    { $match: { checkAt: { $lte: new Date() } } },
    { $group: { _id: { workspace: '$workspace', owner: '$owner', channel: '$channel' } } },
  ]);
  return groups.map(({ _id }) => _id);
}

export async function putOffCheck(recipient: Recipient, checkAt: Date): Promise<void> {
  await Notices.updateMany({ ...recipient, checkAt: { $lte: new Date() } }, { checkAt });
}

export function findNoticesFor(recipient: Recipient, count: number): Promise<NoticeRecord[]> {
  return Notices.find(recipient).sort({ createdAt: 1 }).limit(count).lean();
}

export async function removeNotices(ids: string[]): Promise<void> {
  await Notices.deleteMany({ _id: { $in: ids } });
}
