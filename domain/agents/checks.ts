import type { Agent } from '../../schemas/agents/agent.ts';
import { phrase, type Phrase } from '../../schemas/phrase.ts';
import type { Problem } from '../../schemas/problems.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { findAgent } from '../../store/agents/agents.ts';
import { findWorkflow } from '../../store/definitions/workflows.ts';
import { catalogOf } from '../catalog/catalog.ts';
import { ModelChoice } from '../models/choice.ts';
import { checkPolicy } from '../models/policy.ts';
import type { ApiServices } from '../services.ts';
import { mayUse, mayUseAgent } from '../workspaces/access.ts';
import { lenderOf, resolveAttached, type Rights } from './attached.ts';
import { compileAgent, ownPaths } from './compile.ts';
import { startableVersion } from './startable.ts';

async function problemsAt(
  list: string,
  keys: string[],
  problemOf: (key: string) => Promise<Phrase | undefined>,
): Promise<Problem[]> {
  const messages = await Promise.all(keys.map(problemOf));
  return messages.flatMap((message, index) => (message ? { path: `${list}[${index}]`, message } : []));
}

async function subagentProblem(author: Member, own: string, key: string): Promise<Phrase | undefined> {
  if (key === own) return phrase('is this agent itself', 'ist dieser Agent selbst');
  const agent = await findAgent(author.workspace, key);
  return agent && mayUseAgent(author, agent)
    ? undefined
    : phrase(`"${key}" is no agent that you may use`, `„${key}“ ist kein Agent, den Sie nutzen dürfen`);
}

async function whyNotOffered(author: Member, key: string): Promise<Phrase | undefined> {
  const workflow = await findWorkflow(author.workspace, key);
  if (!workflow?.published || !mayUse(author, workflow))
    return phrase(
      `"${key}" is offered once it is published and open to you`,
      `„${key}“ wird angeboten, sobald der Workflow veröffentlicht und für Sie zugänglich ist`,
    );
  if (await startableVersion(author, workflow)) return undefined;
  return phrase(
    `"${key}" is not offered, since a chat starts only workflows with a manual, form or schedule trigger`,
    `„${key}“ wird nicht angeboten, denn ein Chat startet nur Workflows, die von Hand, per Formular oder nach Zeitplan beginnen`,
  );
}

/** Against the tools, the knowledge and the workspace's rules as they are now. */
export async function checkAgent({ environmentProvider }: ApiServices, rights: Rights, agent: Agent) {
  const { author } = rights;
  const [catalog, choice, knowledge, subagents, workflows] = await Promise.all([
    catalogOf(author.workspace),
    ModelChoice.of(author.workspace, environmentProvider),
    resolveAttached(rights, agent),
    problemsAt('subagents', agent.subagents, (key) =>
      subagentProblem(lenderOf(rights, 'subagents', key), agent.key, key),
    ),
    problemsAt('workflows', agent.workflows, (key) => whyNotOffered(author, key)),
  ]);
  const { plan, problems, warnings } = await compileAgent(author.workspace, agent, catalog, 'UTC');
  const policy = plan && checkPolicy(plan, new Map(), catalog, choice);
  return {
    problems: [...problems, ...ownPaths(policy?.problems ?? []), ...knowledge.problems, ...subagents],
    warnings: [...warnings, ...ownPaths(policy?.warnings ?? []), ...workflows],
  };
}
