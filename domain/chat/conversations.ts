import type {
  ConversationChange,
  ConversationRequest,
  ConversationSummary,
} from '../../schemas/chat/conversations.ts';
import type { Page, PageQuery } from '../../schemas/paging.ts';
import { phrase, verbatim } from '../../schemas/phrase.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import {
  findConversation,
  insertConversation,
  listConversations,
  touchConversation,
  type ConversationRecord,
} from '../../store/chat/conversations.ts';
import { newId } from '../../store/ids.ts';
import { usableAgent } from '../agents/agents.ts';
import { invalid, notFound } from '../errors.ts';
import { ModelChoice } from '../models/choice.ts';
import { outsideEu } from '../models/residency.ts';
import type { CommonServices } from '../services.ts';
import { maySeeConversation, ownerOf } from '../workspaces/access.ts';

export async function ownConversation(member: Member, id: string): Promise<ConversationRecord> {
  const conversation = await findConversation(id);
  if (!conversation || !maySeeConversation(member, conversation))
    throw notFound(phrase(`conversation "${id}"`, `Das Gespräch „${id}“`));
  return conversation;
}

export function summaryOf(conversation: ConversationRecord): ConversationSummary {
  const { _id: id, title, agent, auto, model, connections, createdAt, updatedAt } = conversation;
  const times = { createdAt: createdAt.toISOString(), updatedAt: updatedAt.toISOString() };
  return { id, title, agent: agent?.key ?? null, auto, model, connections, ...times };
}

/** Every member may choose, so only among those that an admin or the operator has listed. */
async function listedModel(
  { environmentProvider }: CommonServices,
  member: Member,
  name: ConversationChange['model'],
) {
  if (typeof name !== 'string') return name;
  const choice = await ModelChoice.of(member.workspace, environmentProvider);
  const model = choice.find(name);
  if (model && choice.isAllowed(model)) return model.id;
  throw invalid([
    {
      path: 'model',
      message: model
        ? outsideEu(verbatim(model.id))
        : phrase("is none of this workspace's models", 'ist kein Modell dieses Arbeitsbereichs'),
    },
  ]);
}

export async function createConversation(
  services: CommonServices,
  member: Member,
  { agent: key, title = '', auto = false, model, connections = {} }: ConversationRequest,
): Promise<string> {
  const now = new Date();
  const conversation = {
    _id: newId('cnv'),
    ...ownerOf(member),
    title,
    agent: key ? { id: (await usableAgent(member, key))._id, key } : null,
    auto,
    model: (await listedModel(services, member, model)) ?? null,
    connections,
    createdAt: now,
    updatedAt: now,
    revision: 1,
  };
  await insertConversation(conversation);
  return conversation._id;
}

/** What is left out stays. It counts from the next message on, except that auto mode ends at once. */
export async function changeConversation(
  services: CommonServices,
  member: Member,
  id: string,
  change: ConversationChange,
): Promise<void> {
  await ownConversation(member, id);
  await touchConversation(id, { ...change, model: await listedModel(services, member, change.model) });
}

export async function getConversations(member: Member, query: PageQuery): Promise<Page<ConversationSummary>> {
  const { items, next } = await listConversations(member.id, query);
  return { items: items.map(summaryOf), next };
}
