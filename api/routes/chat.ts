import { cancelCard, settleCard } from '../../domain/chat/card-decisions.ts';
import { changeConversation, createConversation, getConversations } from '../../domain/chat/conversations.ts';
import { deleteConversation } from '../../domain/chat/deletion.ts';
import { awaitCard, awaitConversation, followConversation } from '../../domain/chat/following.ts';
import { getMentions } from '../../domain/chat/menu.ts';
import { postMessage, stopReply } from '../../domain/chat/messages.ts';
import { Card, CardRequest } from '../../schemas/chat/cards.ts';
import {
  Conversation,
  ConversationEvent,
  ConversationChange,
  ConversationQuery,
  ConversationRequest,
  ConversationSummary,
  Mention,
  MessageRequest,
} from '../../schemas/chat/conversations.ts';
import { pageOf, PageQuery } from '../../schemas/paging.ts';
import { WaitQuery } from '../../schemas/runs/requests.ts';
import { callerOf } from '../callers.ts';
import { sendEvents } from '../events.ts';
import { IdempotencyHeaders, idempotencyKeyOf } from '../idempotency.ts';
import { route, type Exchange } from '../route.ts';

function theConversation(
  { services, member, stop }: Exchange,
  id: string,
  { wait = 0, before }: { wait?: number; before?: number } = {},
) {
  return awaitConversation(services, member, id, { seconds: wait, stop }, before);
}

function theCard({ services, member, stop }: Exchange, id: string, { wait }: { wait: number }) {
  return awaitCard(services, member, id, { seconds: wait, stop });
}

/** A conversation has no end, so its stream would outlast a revoked key or a session. */
async function* whileAdmitted({ services, member, request, response, stop }: Exchange, id: string) {
  for await (const event of followConversation(services, member, id, stop)) {
    if (event.type === 'conversation' && response.headersSent) await callerOf(services, request, response);
    yield event;
  }
}

export const chatRoutes = [
  route(
    {
      method: 'get',
      path: '/mentions',
      summary: 'List the workflows that you can start from a chat',
      query: PageQuery,
      answer: pageOf(Mention),
    },
    ({ member, query }) => getMentions(member, query),
  ),
  route(
    {
      method: 'post',
      path: '/conversations',
      summary: 'Begin a conversation',
      body: ConversationRequest,
      status: 201,
      answer: Conversation,
    },
    async (call) => theConversation(call, await createConversation(call.services, call.member, call.body)),
  ),
  route(
    {
      method: 'get',
      path: '/conversations',
      summary: 'List your conversations, newest first',
      query: PageQuery,
      answer: pageOf(ConversationSummary),
    },
    ({ member, query }) => getConversations(member, query),
  ),
  route(
    {
      method: 'get',
      path: '/conversations/{id}',
      summary: 'Get a conversation with its newest messages and cards',
      query: ConversationQuery,
      answer: Conversation,
    },
    (call) => theConversation(call, call.params.id, call.query),
  ),
  route(
    {
      method: 'put',
      path: '/conversations/{id}',
      summary: 'Change its title, model or auto mode; those left out stay',
      body: ConversationChange,
      answer: Conversation,
    },
    async (call) => {
      await changeConversation(call.services, call.member, call.params.id, call.body);
      return theConversation(call, call.params.id);
    },
  ),
  route(
    {
      method: 'delete',
      path: '/conversations/{id}',
      summary: 'Delete a conversation; the runs that it started stay',
    },
    ({ services, member, params }) => deleteConversation(services, member, params.id),
  ),
  route(
    {
      method: 'post',
      path: '/conversations/{id}/messages',
      summary: 'Send a message',
      headers: IdempotencyHeaders,
      query: WaitQuery,
      body: MessageRequest,
      answer: Conversation,
    },
    async (call) => {
      const { services, member, params, body, request, query } = call;
      await postMessage(services, member, params.id, { ...body, idempotencyKey: idempotencyKeyOf(request) });
      return theConversation(call, params.id, query);
    },
  ),
  route(
    {
      method: 'get',
      path: '/conversations/{id}/events',
      summary: 'Follow a conversation: an event is all of it, or the text that is being written',
      streams: 'text/event-stream',
    },
    (call) => sendEvents(call.response, ConversationEvent, whileAdmitted(call, call.params.id), call.stop),
  ),
  route(
    { method: 'post', path: '/conversations/{id}/stop', summary: 'Stop the reply', answer: Conversation },
    async (call) => {
      await stopReply(call.services, call.member, call.params.id);
      return theConversation(call, call.params.id);
    },
  ),
  route(
    { method: 'get', path: '/cards/{id}', summary: 'Get a card', query: WaitQuery, answer: Card },
    (call) => theCard(call, call.params.id, call.query),
  ),
  route(
    {
      method: 'post',
      path: '/cards/{id}',
      summary: 'Confirm, decline or answer a card',
      query: WaitQuery,
      body: CardRequest,
      answer: Card,
    },
    async (call) => {
      await settleCard(call.services, call.member, call.params.id, call.body);
      return theCard(call, call.params.id, call.query);
    },
  ),
  route(
    {
      method: 'post',
      path: '/cards/{id}/cancel',
      summary: 'Cancel the run of a card',
      query: WaitQuery,
      answer: Card,
    },
    async (call) => {
      await cancelCard(call.services, call.member, call.params.id);
      return theCard(call, call.params.id, call.query);
    },
  ),
];
