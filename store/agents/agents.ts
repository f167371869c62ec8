import mongoose from 'mongoose';
import type { Agent } from '../../schemas/agents/agent.ts';
import type { Page, PageQuery } from '../../schemas/paging.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import {
  Mixed,
  ownedPaths,
  readPage,
  required,
  schemaOptions,
  unlessDuplicate,
  type Owned,
} from '../database.ts';

/** Something private that an earlier editor has attached. It is still opened with their rights. */
export interface KeptAttachment {
  list: 'documents' | 'skills' | 'subagents';
  key: string;
  lender: Member;
}

export interface AgentRecord extends Owned, Pick<Agent, 'key' | 'description' | 'access'> {
  _id: string;
  name: string;
  /** The definition as it was sent, YAML or JSON. */
  source: string;
  /** Who saved it, as they were then. What it names is opened with their rights, also after they have left. */
  author: Member;
  kept?: KeptAttachment[];
}

const Agents = mongoose.model(
  'Agent',
  new mongoose.Schema<AgentRecord>(
    {
      ...ownedPaths,
      key: required,
      name: required,
      description: String,
      access: required,
      source: required,
      author: Mixed,
      kept: Mixed,
    },
    schemaOptions,
  ).index({ workspace: 1, key: 1 }, { unique: true }),
  'agents',
);

export function findAgent(workspace: string, key: string): Promise<AgentRecord | null> {
  return Agents.findOne({ workspace, key }).lean();
}

/** The member's own, and the catalog. */
export function listAgents({ workspace, owner }: Owned, query: PageQuery): Promise<Page<AgentRecord>> {
  const filter = {
    workspace,
    key: { $gt: query.cursor ?? '' },
    $or: [{ owner }, { access: 'workspace' as const }],
  };
  return readPage<AgentRecord>(
    query,
    (count) => Agents.find(filter).sort({ key: 1 }).limit(count).lean(),
    ({ key }) => key,
  );
}

/** Those that have this key somewhere in their text. */
export function findAgentsThatMention(workspace: string, key: string): Promise<AgentRecord[]> {
  return Agents.find({ workspace, source: { $regex: key } })
    .sort({ key: 1 })
    .lean();
}

/** False if another agent has taken its key, or if its source is no longer that of `before`. */
export function saveAgent({ _id, ...agent }: AgentRecord, before: AgentRecord | null): Promise<boolean> {
  return unlessDuplicate(
    Agents.replaceOne({ _id, ...(before && { source: before.source }) }, agent, { upsert: true }),
  );
}

export async function removeAgent(id: string): Promise<void> {
  await Agents.deleteOne({ _id: id });
}
