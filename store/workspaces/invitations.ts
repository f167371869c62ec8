import mongoose from 'mongoose';
import type { Page, PageQuery } from '../../schemas/paging.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { ownedPaths, readPage, required, schemaOptions, type Owned } from '../database.ts';

/** Its owner is the admin who invited. */
export interface InvitationRecord extends Owned {
  _id: string;
  /** Null in the first admin's link, whose holder chooses it. */
  email: string | null;
  role: Member['role'];
  hash: string;
  /** Only the mailbox has got its link. */
  mailed?: boolean;
  /** The key that made it, and the keys that made that one. It is good only while they all are. */
  makerKeys?: string[];
  expiresAt: Date;
}

const Invitations = mongoose.model(
  'Invitation',
  new mongoose.Schema<InvitationRecord>(
    {
      ...ownedPaths,
      email: String,
      role: required,
      hash: required,
      mailed: Boolean,
      makerKeys: [String],
      expiresAt: Date,
    },
    schemaOptions,
  )
    .index({ hash: 1 })
    .index({ workspace: 1, email: 1 })
    .index({ expiresAt: 1 }, { expireAfterSeconds: 0 }),
  'invitations',
);

const open = () => ({ expiresAt: { $gt: new Date() } });
const openIn = (workspace: string) => ({ workspace, email: { $ne: null }, ...open() });

export async function insertInvitation(invitation: InvitationRecord): Promise<void> {
  await Invitations.create(invitation);
}

export function findInvitationByHash(hash: string): Promise<InvitationRecord | null> {
  return Invitations.findOne({ hash, ...open() }).lean();
}

export function findInvitation(workspace: string, id: string): Promise<InvitationRecord | null> {
  return Invitations.findOne({ _id: id, ...openIn(workspace) }).lean();
}

export function countInvitations(workspace: string): Promise<number> {
  return Invitations.countDocuments(openIn(workspace));
}

export function listInvitations(workspace: string, query: PageQuery): Promise<Page<InvitationRecord>> {
  const filter = { ...openIn(workspace), _id: { $gt: query.cursor ?? '' } };
  return readPage<InvitationRecord>(
    query,
    (count) => Invitations.find(filter).sort({ _id: 1 }).limit(count).lean(),
    ({ _id }) => _id,
  );
}

export async function removeInvitations(
  workspace: string,
  which:
    | { _id: string }
    | { email: string | null; _id?: { $lt: string } }
    | { owner: string }
    | { makerKeys: string },
): Promise<void> {
  await Invitations.deleteMany({ workspace, ...which });
}
