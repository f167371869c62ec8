import mongoose from 'mongoose';
import { fingerprint } from '../../engine/fingerprint.ts';
import { findConversation } from '../chat/conversations.ts';
import { findNewestReply } from '../chat/replies.ts';
import { Mixed, ownedBy, ownedPaths, required, schemaOptions, type Owned } from '../database.ts';
import { Runs } from '../runs/runs.ts';
import type { LinkRecord } from './links.ts';

export interface Post {
  /** Its id at Teams, by which it is changed. */
  activity?: string;
  /** The fingerprint of what it shows. */
  shown: string;
}

/** How much of one conversation Teams has. It holds no content. */
export interface MirrorRecord extends Owned {
  /** That of the conversation. */
  _id: string;
  link: string;
  /** By the id of a message or card. */
  posts?: Record<string, Post>;
  /** The runs that can still change what is shown. */
  runs: string[];
  /** The `stampOf` the conversation that Teams has in full. */
  stamp?: string;
  /** A reply, card or run of it has not ended. */
  isOpen?: boolean;
  /** When the person last wrote or pressed. */
  heardAt: Date;
  failingSince?: Date | null;
  /** When the duty `teams` looks for a change. Null once none can come without the person. */
  checkAt: Date | null;
}

const Mirrors = mongoose.model(
  'MsTeamsMirror',
  new mongoose.Schema<MirrorRecord>(
    {
      ...ownedPaths,
      link: required,
      posts: Mixed,
      runs: [String],
      stamp: String,
      isOpen: Boolean,
      heardAt: Date,
      failingSince: Date,
      checkAt: Date,
    },
    schemaOptions,
  )
    .index({ checkAt: 1 })
    .index({ link: 1 }),
  'msteams_mirrors',
);

export function findMirror(conversation: string): Promise<MirrorRecord | null> {
  return Mirrors.findById(conversation).lean();
}

export function findMirrorsToCheck(count: number): Promise<MirrorRecord[]> {
  return Mirrors.find({ checkAt: { $lte: new Date() } }, { posts: 0 })
    .sort({ checkAt: 1 })
    .limit(count)
    .lean();
}

const awake = () => ({ heardAt: new Date(), checkAt: new Date(), failingSince: null });

export async function openMirror(conversation: string, link: LinkRecord): Promise<void> {
  await Mirrors.updateOne(
    { _id: conversation },
    { $set: awake(), $setOnInsert: { ...ownedBy(link), link: link._id, runs: [] } },
    { upsert: true },
  );
}

/** Gives the conversations at this link in which something is open. */
export async function wakeOpenMirrors({ _id: link, owner }: LinkRecord): Promise<string[]> {
  const filter = { link, owner, isOpen: true };
  await Mirrors.updateMany(filter, awake());
  return Mirrors.distinct('_id', filter);
}

export async function updateMirror(id: string, change: Partial<MirrorRecord>): Promise<void> {
  await Mirrors.updateOne({ _id: id }, change);
}

export function notePost(id: string, key: string, post: Post): Promise<void> {
  return updateMirror(id, { [`posts.${key}`]: post });
}

/** Unless the person has written since it was read. */
export async function putOffMirror({ _id, heardAt }: MirrorRecord, checkAt: Date | null): Promise<void> {
  await Mirrors.updateOne({ _id, heardAt }, { checkAt });
}

export async function removeMirror(id: string): Promise<void> {
  await Mirrors.deleteOne({ _id: id });
}

/** Changes whenever the view of the conversation may have, and is far cheaper to read. */
export async function stampOf({ _id, runs }: MirrorRecord): Promise<string> {
  const [conversation, reply, own, below] = await Promise.all([
    findConversation(_id),
    findNewestReply(_id),
    Runs.find({ _id: { $in: runs } }, { revision: 1 })
      .sort({ _id: 1 })
      .lean(),
    Runs.find(
      { 'parent.ancestors': { $in: runs }, status: { $in: ['waiting', 'interrupted'] } },
      { revision: 1 },
    )
      .sort({ _id: 1 })
      .lean(),
  ]);
  const records = [conversation, reply, ...own, ...below];
  return fingerprint(records.map((record) => record && [record._id, record.revision]));
}
