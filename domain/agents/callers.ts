import { z } from 'zod';
import type { Agent } from '../../schemas/agents/agent.ts';
import type { Callers } from '../../schemas/definitions/callers.ts';
import { Key } from '../../schemas/definitions/names.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { findAgentsThatMention } from '../../store/agents/agents.ts';
import { findWorkflowsThatCall, findWorkflowsThatUse } from '../definitions/callers.ts';
import { parseOrRefuse } from '../errors.ts';
import { mayUseAgent, requireAdmin } from '../workspaces/access.ts';
import { definitionOf } from './agents.ts';

export async function getCallersOfWorkflow(member: Member, key: string): Promise<Callers> {
  return {
    ...(await findWorkflowsThatCall(member, key)),
    ...(await findAgents(member, key, ({ workflows }) => workflows.includes(key))),
  };
}

/** @param key That of an integration, an MCP server or a built-in service. */
export async function getCallersOfService(admin: Member, key: string): Promise<Callers> {
  requireAdmin(admin);
  parseOrRefuse(z.object({ key: Key }), { key });
  return {
    ...(await findWorkflowsThatUse(admin, key)),
    ...(await findAgents(admin, key, ({ tools }) => tools.some(({ tool }) => tool.startsWith(`${key}.`)))),
  };
}

async function findAgents(member: Member, key: string, usesIt: (agent: Agent) => boolean) {
  const users = [];
  for (const agent of await findAgentsThatMention(member.workspace, key))
    if (usesIt(await definitionOf(agent))) users.push(agent);
  const agents = users
    .filter((agent) => mayUseAgent(member, agent))
    .map((agent) => ({ key: agent.key, name: agent.name }));
  return { agents, hiddenAgents: users.length - agents.length };
}
