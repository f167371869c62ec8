import mongoose from 'mongoose';
import { canonicalJson } from '../../schemas/json.ts';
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
  /** The fingerprints of the models that have passed their last check. */
  checkedModels?: string[];
  /** The ids of members who have changed or left, until what waits for them is marked for a review. */
  changedMembers?: string[];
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
      checkedModels: Mixed,
      changedMembers: Mixed,
      revision: Number,
    },
    schemaOptions,
  )
    .plugin(forgetOnChange)
    .index({ first: 1 }, { unique: true, sparse: true })
    .index({ account: 1 }, { unique: true, sparse: true })
    .index({ 'settings.embeddingModel': 1 }, { sparse: true })
    .index({ changedMembers: 1 }, { sparse: true })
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

export async function saveCheckedModels(id: string, checkedModels: string[]): Promise<void> {
  await Workspaces.updateOne({ _id: id }, { $set: { checkedModels } });
}

export function findWorkspacesThatEmbed(): Promise<WorkspaceRecord[]> {
  return Workspaces.find({ 'settings.embeddingModel': { $type: 'string' } }).lean();
}

type WorkspaceChange = Partial<Pick<WorkspaceRecord, 'settings' | 'members' | 'account'>>;

/** It is part of the write that changes the members, so no crash leaves a wait with a decider who has gone. */
function noteOfChanges({ members, changedMembers = [] }: WorkspaceRecord, after = members) {
  const kept = new Set(after.map(canonicalJson));
  const changed = members.filter((member) => !kept.has(canonicalJson(member))).map(({ id }) => id);
  return changed.length > 0 && { changedMembers: [...new Set([...changedMembers, ...changed])] };
}

export function findWorkspacesWithChangedMembers(count: number): Promise<WorkspaceRecord[]> {
  return Workspaces.find({ changedMembers: { $gt: '' } })
    .limit(count)
    .lean();
}

/** Leaves a workspace that has changed meanwhile as it is. */
export async function forgetChangedMembers({ _id, revision }: WorkspaceRecord): Promise<void> {
  await Workspaces.updateOne({ _id, revision }, { $unset: { changedMembers: true } });
}

/** `change` runs again if someone else was faster. */
export async function changeWorkspace(
  id: string,
  change: (before: WorkspaceRecord) => WorkspaceChange,
): Promise<WorkspaceRecord> {
  for (;;) {
    const before = await loadWorkspace(id);
    const set = change(before);
    const changed = await Workspaces.findOneAndUpdate(
      { _id: id, revision: before.revision },
      { $set: { ...set, ...noteOfChanges(before, set.members) }, $inc: { revision: 1 } },
      { returnDocument: 'after' },
    ).lean();
    if (changed) return changed;
  }
}
