import type { Agent } from '../../schemas/agents/agent.ts';
import type { ChatSetup, OfferedWorkflow, Subagent } from '../../schemas/chat/setup.ts';
import type { Catalog } from '../../schemas/definitions/tools.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import { describeProblems } from '../../schemas/problems.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import type { WorkspaceSettings } from '../../schemas/workspaces/workspace.ts';
import { findAgent, type AgentRecord } from '../../store/agents/agents.ts';
import type { ConversationRecord } from '../../store/chat/conversations.ts';
import { findConnectionsAt } from '../../store/connections/connections.ts';
import { insertChatPlan } from '../../store/definitions/plans.ts';
import { findWorkflow } from '../../store/definitions/workflows.ts';
import { definitionOf } from '../agents/agents.ts';
import { lenderOf, presentRights, resolveAttached } from '../agents/attached.ts';
import { compileAgent, type Persona } from '../agents/compile.ts';
import { startableVersion } from '../agents/startable.ts';
import { catalogOf } from '../catalog/catalog.ts';
import { searchKeyFor } from '../connections/choice.ts';
import { Refusal } from '../errors.ts';
import { baseChatSources, documentsAddedTo } from '../knowledge/sources.ts';
import type { ApiServices } from '../services.ts';
import { mayEditAgent, mayEditKnowledge, mayUse, mayUseAgent, ownerOf } from '../workspaces/access.ts';
import { loadSettings } from '../workspaces/settings.ts';

interface Occasion {
  member: Member;
  conversation: ConversationRecord;
  mentions: string[];
  hasFiles: boolean;
}

type Tools = Agent['tools'];
const plain = (...names: string[]): Tools => names.map((tool) => ({ tool, fixed: {} }));

const baseInstruction =
  'You are the assistant of a company that works with Stellwerk. Help with whatever the person asks.';

/** Pins what one reply may use, as it is when the message comes. Gives the id of the plan. */
export async function planReply(services: ApiServices, occasion: Occasion): Promise<string> {
  const { workspace } = occasion.member;
  const [catalog, settings] = await Promise.all([catalogOf(workspace), loadSettings(workspace)]);
  const planner = new Planner(occasion, catalog, settings);
  const { agent } = occasion.conversation;
  return agent ? planner.ofAgent(await agentOf(occasion.member, agent)) : planner.ofBaseChat(services);
}

async function agentOf(member: Member, { id, key }: { id: string; key: string }): Promise<AgentRecord> {
  const agent = await findAgent(member.workspace, key);
  if (agent?._id === id && mayUseAgent(member, agent)) return agent;
  throw new Refusal(
    'conflict',
    phrase(
      `The agent "${key}" was deleted or has left the catalog. Begin another conversation.`,
      `Der Agent „${key}“ wurde gelöscht oder ist nicht mehr im Katalog. Beginnen Sie eine neue Unterhaltung.`,
    ),
  );
}

class Planner {
  constructor(
    private readonly occasion: Occasion,
    private readonly catalog: Catalog,
    private readonly settings: WorkspaceSettings,
  ) {}

  async ofBaseChat(services: ApiServices): Promise<string> {
    const { member, conversation } = this.occasion;
    const canSearch =
      !!(await searchKeyFor(services, member)) ||
      (await findConnectionsAt(ownerOf(member), 'tavily')).length > 0;
    const web = this.settings.euOnly ? [] : plain(...(canSearch ? ['tavily.search'] : []), 'web.read');
    // An integration may have taken the key of a service.
    const tools = web.filter(({ tool }) => this.catalog.get(tool)?.endpoint.type === 'service');
    return this.store(
      {
        key: 'base',
        instruction: baseInstruction,
        model: conversation.model ?? undefined,
        maxTurns: 20,
        tools,
      },
      {
        sources: await baseChatSources(member),
        workflows: await this.workflows([]),
        mayAddKnowledge: mayEditKnowledge(member),
      },
    );
  }

  async ofAgent(agent: AgentRecord): Promise<string> {
    const { member, conversation } = this.occasion;
    const { definition, rights, sources } = await opened(agent);
    const subagents = await Promise.all(
      [...new Set(definition.subagents)].map((key) => this.subagent(lenderOf(rights, 'subagents', key), key)),
    );
    return this.store(
      { ...definition, model: conversation.model ?? definition.model },
      {
        sources,
        workflows: await this.workflows(definition.workflows, rights.author),
        subagents: subagents.filter((subagent) => subagent !== undefined),
        editableAgent: mayEditAgent(member, agent) ? agent._id : undefined,
        mayAddKnowledge: mayEditKnowledge(member),
      },
    );
  }

  /** It keeps only the tools that read without asking anyone. */
  private async subagent(lender: Member, key: string): Promise<Subagent | undefined> {
    const agent = await findAgent(lender.workspace, key);
    if (!agent || !mayUseAgent(lender, agent)) return undefined;
    const { definition, sources } = await opened(agent);
    const tools = definition.tools.filter(
      ({ tool, approval }) => this.catalog.get(tool)?.readOnly && !approval,
    );
    const plan = await this.store({ ...definition, tools }, { sources, isSubagent: true });
    return { key, description: agent.description ?? agent.name, plan };
  }

  /** One that the person may not use is offered by its name alone, so that they hear why it does not start. */
  private async workflows(attached: string[], author?: Member): Promise<OfferedWorkflow[]> {
    const { member, mentions } = this.occasion;
    const offers = [...new Set([...mentions, ...attached])].map(async (key) => {
      const workflow = await findWorkflow(member.workspace, key);
      const startable = workflow && (await startableVersion(member, workflow));
      if (!startable) return [];
      const offer = { id: workflow._id, key, name: startable.plan.workflow.name ?? key };
      if (mayUse(member, workflow)) return [{ ...offer, plan: startable.planId }];
      return mentions.includes(key) || (author && mayUse(author, workflow)) ? [offer] : [];
    });
    return (await Promise.all(offers)).flat();
  }

  private async store(
    persona: Persona,
    setup: Pick<ChatSetup, 'sources'> & Partial<ChatSetup>,
  ): Promise<string> {
    const { member, conversation, hasFiles } = this.occasion;
    // A tool that was removed must not end the whole conversation.
    const own = persona.tools.filter(({ tool }) => this.catalog.has(tool));
    const tools =
      hasFiles && !own.some(({ tool }) => tool === 'files.read') ? [...own, ...plain('files.read')] : own;
    const { plan, problems } = await compileAgent(
      member.workspace,
      { ...persona, tools },
      this.catalog,
      this.settings.timezone,
    );
    if (!plan)
      throw new Refusal(
        'conflict',
        phrase(
          `The agent "${persona.key}" no longer fits its tools: ${en(describeProblems(problems))}.`,
          `Der Agent „${persona.key}“ passt nicht mehr zu seinen Werkzeugen: ${de(describeProblems(problems))}.`,
        ),
      );
    const { auto, connections } = conversation;
    const chat = {
      isSubagent: false,
      auto,
      connections,
      workflows: [],
      subagents: [],
      mayAddKnowledge: false,
      ...setup,
    };
    return insertChatPlan(ownerOf(member), { ...plan, chat });
  }
}

async function opened(agent: AgentRecord) {
  const definition = await definitionOf(agent);
  const rights = await presentRights(agent);
  const [{ sources }, added] = await Promise.all([
    resolveAttached(rights, definition),
    documentsAddedTo(agent._id),
  ]);
  return { definition, rights, sources: { ...sources, documents: [...sources.documents, ...added] } };
}
