import { fingerprint } from '../../engine/fingerprint.ts';
import { Agent, type AgentSummary, type AgentView } from '../../schemas/agents/agent.ts';
import { noRevision } from '../../schemas/definitions/publishing.ts';
import type { Page, PageQuery } from '../../schemas/paging.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import {
  findAgent,
  listAgents,
  removeAgent,
  saveAgent,
  type AgentRecord,
} from '../../store/agents/agents.ts';
import { newId } from '../../store/ids.ts';
import { invalid, notFound, Refusal } from '../errors.ts';
import { removeDocumentsAddedTo } from '../knowledge/notes.ts';
import type { ApiServices } from '../services.ts';
import { locate, readDefinition, readShaped } from '../sources/reading.ts';
import { keyTaken, requireUnchanged } from '../sources/revisions.ts';
import { mayEditAgent, mayUseAgent, ownerOf, requireBuilder } from '../workspaces/access.ts';
import { audited } from '../workspaces/audit.ts';
import { rightsAfterSave } from './attached.ts';
import { checkAgent } from './checks.ts';

export async function usableAgent(member: Member, key: string): Promise<AgentRecord> {
  const agent = await findAgent(member.workspace, key);
  if (!agent || !mayUseAgent(member, agent)) throw notFound(phrase(`agent "${key}"`, `Der Agent „${key}“`));
  return agent;
}

async function editableAgent(member: Member, key: string): Promise<AgentRecord> {
  const agent = await usableAgent(member, key);
  if (!mayEditAgent(member, agent))
    throw new Refusal(
      'forbidden',
      phrase(
        'Only its author or an admin can change an agent.',
        'Einen Agenten kann nur ändern, wer ihn angelegt hat, oder ein Admin.',
      ),
    );
  return agent;
}

export function definitionOf({
  workspace,
  key,
  source,
}: Pick<AgentRecord, 'workspace' | 'key' | 'source'>): Promise<Agent> {
  return readShaped(Agent, workspace, key, source);
}

function summaryOf(member: Member, agent: AgentRecord): AgentSummary {
  const { key, name, description, access } = agent;
  return { key, name, description, access, mayEdit: mayEditAgent(member, agent) };
}

/** It counts from the next message on, also in conversations that have begun. */
export async function putAgent(
  services: ApiServices,
  member: Member,
  key: string,
  source: string,
  revision?: string,
): Promise<AgentView> {
  requireBuilder(member);
  const definition = await definitionOf({ workspace: member.workspace, key, source });
  const present = await findAgent(member.workspace, key);
  if (present && revision === noRevision) throw keyTaken(key);
  const before = present && (await editableAgent(member, key));
  // A save whose answer was lost may be repeated.
  if (before?.source !== source)
    requireUnchanged(key, revision, before ? fingerprint(before.source) : undefined);
  const earlier = before ? { ...before, definition: await definitionOf(before) } : undefined;
  const rights = await rightsAfterSave(member, definition, earlier);
  const { problems, warnings } = await checkAgent(services, rights, definition);
  if (problems.length) throw invalid(await locate(member.workspace, source, problems));

  const { name = key, description, access } = definition;
  const holder = before ?? { _id: newId('agt'), ...ownerOf(member) };
  const agent = { ...holder, key, name, description, access, source, ...rights };
  if (
    !(await audited(member, { action: 'agent.saved', subject: key, details: { access } }, () =>
      saveAgent(agent, before),
    ))
  )
    return putAgent(services, member, key, source, revision);
  return {
    ...summaryOf(member, agent),
    definition: await readDefinition(member.workspace, key, source),
    revision: fingerprint(source),
    warnings: await locate(member.workspace, source, warnings),
  };
}

export async function getAgent(services: ApiServices, member: Member, key: string): Promise<AgentView> {
  const agent = await usableAgent(member, key);
  const summary = summaryOf(member, agent);
  if (!summary.mayEdit) return { ...summary, warnings: [] };
  // What it names may have gone since.
  const { problems, warnings } = await checkAgent(services, agent, await definitionOf(agent));
  return {
    ...summary,
    definition: await readDefinition(member.workspace, key, agent.source),
    revision: fingerprint(agent.source),
    warnings: await locate(member.workspace, agent.source, [...problems, ...warnings]),
  };
}

export async function getAgents(member: Member, query: PageQuery): Promise<Page<AgentSummary>> {
  const { items, next } = await listAgents(ownerOf(member), query);
  return { items: items.map((agent) => summaryOf(member, agent)), next };
}

/** Its conversations stay, and take no further message. */
export async function deleteAgent(member: Member, key: string): Promise<void> {
  const { _id } = await editableAgent(member, key);
  await audited(member, { action: 'agent.deleted', subject: key }, async () => {
    await removeDocumentsAddedTo(_id);
    await removeAgent(_id);
  });
}
