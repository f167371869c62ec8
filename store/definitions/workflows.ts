import mongoose from 'mongoose';
import type { Access } from '../../schemas/definitions/workflow.ts';
import type { Page, PageQuery } from '../../schemas/paging.ts';
import {
  Mixed,
  ownedPaths,
  readPage,
  required,
  schemaOptions,
  unlessDuplicate,
  type Owned,
} from '../database.ts';
import { forgetOnChange, remembered } from '../sole-use.ts';

interface Published {
  version: number;
  name: string;
  fingerprint: string;
  access: Access;
  sharedWith: string[];
}

export interface WorkflowRecord extends Owned {
  _id: string;
  key: string;
  /** That of the draft. */
  name: string;
  /** The definition as it was sent, YAML or JSON. */
  draft: string;
  published: Published | null;
}

const Workflows = mongoose.model(
  'Workflow',
  new mongoose.Schema<WorkflowRecord>(
    { ...ownedPaths, key: required, name: required, draft: required, published: Mixed },
    schemaOptions,
  )
    .plugin(forgetOnChange)
    .index({ workspace: 1, key: 1 }, { unique: true }),
  'workflows',
);

export const findWorkflow = remembered((workspace: string, key: string): Promise<WorkflowRecord | null> =>
  Workflows.findOne({ workspace, key }).lean().exec(),
);

/** The workflows of a workspace that are the member's own, open to all, or shared under one of `names`. */
export function listWorkflows(
  member: Owned,
  names: string[],
  query: PageQuery,
): Promise<Page<WorkflowRecord>> {
  const filter = {
    workspace: member.workspace,
    key: { $gt: query.cursor ?? '' },
    $or: [
      { owner: member.owner },
      { 'published.access': { $in: ['workspace' as const, 'public' as const] } },
      { 'published.sharedWith': { $in: names } },
    ],
  };
  return readPage(
    query,
    (count) => Workflows.find(filter).sort({ key: 1 }).limit(count).lean(),
    ({ key }) => key,
  );
}

/** The other workflows whose draft has this key somewhere in its text, and those with these ids. */
export function findWorkflowsThatMention(
  workspace: string,
  key: string,
  ids: string[],
): Promise<WorkflowRecord[]> {
  return Workflows.find({
    workspace,
    key: { $ne: key },
    $or: [{ draft: { $regex: key } }, { _id: { $in: ids } }],
  })
    .sort({ key: 1 })
    .lean();
}

export function findPublishedWorkflows(workspace: string): Promise<Omit<WorkflowRecord, 'draft'>[]> {
  return Workflows.find({ workspace, published: { $ne: null } }, { draft: 0 })
    .sort({ key: 1 })
    .lean();
}

export function findWorkflowsOf(author: Owned): Promise<Omit<WorkflowRecord, 'draft'>[]> {
  return Workflows.find(author, { draft: 0 }).sort({ key: 1 }).lean();
}

export async function changeAuthor(author: Owned, successor: string): Promise<void> {
  await Workflows.updateMany(author, { owner: successor });
}

/** False if the key is taken. */
export function insertWorkflow(workflow: WorkflowRecord): Promise<boolean> {
  return unlessDuplicate(Workflows.create(workflow));
}

/** False if the draft is no longer `expected`. */
export async function updateDraft({ _id, name, draft }: WorkflowRecord, expected?: string): Promise<boolean> {
  const filter = { _id, ...(expected !== undefined && { draft: expected }) };
  return (await Workflows.updateOne(filter, { name, draft })).matchedCount > 0;
}

export async function notePublished(id: string, published: Published): Promise<void> {
  await Workflows.updateOne(
    { _id: id, 'published.version': { $not: { $gt: published.version } } },
    { published },
  );
}

export async function removeWorkflow(id: string): Promise<void> {
  await Workflows.deleteOne({ _id: id });
}
