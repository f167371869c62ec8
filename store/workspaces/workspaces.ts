import mongoose from 'mongoose';
import type { Member } from '../../schemas/workspaces/members.ts';
import type { WorkspaceSettings } from '../../schemas/workspaces/workspace.ts';
import { Mixed, required, schemaOptions, unlessDuplicate } from '../database.ts';
import { forgetOnChange, remembered } from '../sole-use.ts';

export type MemberRecord = Omit<Member, 'workspace'>;

export interface WorkspaceRecord {
  _id: string;
  /** The member for whom it was made. */
  owner: string;
  /** The workspace that the first start makes. */
  first?: true;
  /** The account whose personal workspace it is. */
  account?: string;
  settings: Partial<WorkspaceSettings>;
  /** In this document, so that one compare-and-set keeps both the last admin and the most members. */
  members: MemberRecord[];
  /** Their keys, so that a step which names one is not taken for a model of the operator's. */
  deletedProviders?: string[];
  revision: number;
}

const Workspaces = mongoose.model(
  'Workspace',
  new mongoose.Schema<WorkspaceRecord>(
    {
      _id: required,
      owner: required,
      first: Boolean,
      account: String,
      settings: Mixed,
      members: Mixed,
      deletedProviders: Mixed,
      revision: Number,
    },
    schemaOptions,
  )
    .plugin(forgetOnChange)
    .index({ first: 1 }, { unique: true, sparse: true })
    .index({ account: 1 }, { unique: true, sparse: true })
    .index({ 'settings.embeddingModel': 1 }, { sparse: true })
    .index({ 'members.account': 1 }),
  'workspaces',
);

/** Stores `proposed` unless there is a first workspace, and gives the one that there is. */
export function ensureFirstWorkspace(proposed: WorkspaceRecord): Promise<WorkspaceRecord> {
  return Workspaces.findOneAndUpdate(
    { first: true },
    { $setOnInsert: proposed },
    { upsert: true, returnDocument: 'after' },
  ).lean();
}

/** False if its account has a personal workspace already. */
export function insertWorkspace(workspace: WorkspaceRecord): Promise<boolean> {
  return unlessDuplicate(Workspaces.create(workspace));
}

export const findWorkspace = remembered((id: string) => Workspaces.findById(id).lean().exec());

export async function loadWorkspace(id: string): Promise<WorkspaceRecord> {
  const workspace = await findWorkspace(id);
  if (!workspace) throw new Error(`The workspace ${id} does not exist.`);
  return workspace;
}

/** Those of which the account is a member, and its personal one in any case. */
export function findWorkspacesOf(account: string): Promise<WorkspaceRecord[]> {
  return Workspaces.find({ $or: [{ 'members.account': account }, { account }] })
    .sort({ _id: 1 })
    .lean();
}

export async function noteDeletedProvider(id: string, key: string): Promise<void> {
  await Workspaces.updateOne({ _id: id }, { $addToSet: { deletedProviders: key } });
}

export function findWorkspacesThatEmbed(): Promise<WorkspaceRecord[]> {
  return Workspaces.find({ 'settings.embeddingModel': { $type: 'string' } }).lean();
}

type WorkspaceChange = Partial<Pick<WorkspaceRecord, 'settings' | 'members' | 'account'>>;

/** `change` runs again if someone else was faster. */
export async function changeWorkspace(
  id: string,
  change: (before: WorkspaceRecord) => WorkspaceChange,
): Promise<WorkspaceRecord> {
  for (;;) {
    const before = await loadWorkspace(id);
    const changed = await Workspaces.findOneAndUpdate(
      { _id: id, revision: before.revision },
      { $set: change(before), $inc: { revision: 1 } },
      { returnDocument: 'after' },
    ).lean();
    if (changed) return changed;
  }
}
