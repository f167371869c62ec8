import { z } from 'zod';
import { FileRef } from '../definitions/fields.ts';
import { Key, Label } from '../definitions/names.ts';
import { ToolTitles } from '../definitions/tools.ts';
import { JsonObject } from '../json.ts';
import { Citation } from '../knowledge/sources.ts';
import { limits } from '../limits.ts';
import { phrase, Phrase } from '../phrase.ts';
import { WaitQuery } from '../runs/requests.ts';
import { Interruption } from '../runs/waits.ts';
import { saying } from '../saying.ts';
import { Card } from './cards.ts';

export const ConversationChange = z
  .strictObject({
    title: Label,
    auto: z
      .boolean()
      .describe('Write without asking, unless outside content may have shaped the destination.'),
    model: z
      .string()
      .trim()
      .min(1)
      .max(300)
      .nullable()
      .describe("Null for the agent's, or else the workspace's."),
    connections: z.record(Key, Key).describe('By service, where you have several.'),
  })
  .partial();
export type ConversationChange = z.infer<typeof ConversationChange>;

export const ConversationRequest = ConversationChange.extend({
  agent: Key.nullish().describe('Without one, the base chat.'),
});
export type ConversationRequest = z.infer<typeof ConversationRequest>;

export const MessageRequest = z
  .strictObject({
    text: z.string().trim().max(limits.messageCharacters).default(''),
    mentions: z
      .array(Key)
      .max(limits.workflowsPerChat)
      .default([])
      .describe('Workflows from `GET /mentions`. They stay on offer in this conversation.'),
    files: z
      .array(z.union([z.string(), z.looseObject({ id: z.string() })]))
      .max(limits.filesPerMessage)
      .default([])
      .describe('From `POST /files`, whole or by id.'),
  })
  .refine(({ text, mentions, files }) => text || mentions.length || files.length, {
    path: ['text'],
    ...saying(
      phrase(
        'is required, unless there are files or mentions',
        'ist erforderlich, wenn es weder Dateien noch Erwähnungen gibt',
      ),
    ),
  });
export type MessageRequest = z.infer<typeof MessageRequest>;

/** The input of a reply's run. */
export type Said = { text: string; mentions: string[]; files: FileRef[] };

/** The output of a reply's run. */
export type Answer = { text: string; citations: Citation[] };

const CallView = z.object({
  name: z.string().describe("The function's, as in `calls`."),
  tool: z.string().optional(),
  titles: ToolTitles.optional(),
  workflow: z.string().optional().describe('The name of the workflow that it proposes.'),
  status: z
    .enum(['open', 'done', 'failed', 'rejected', 'stopped', 'unknown'])
    .describe('`unknown` is a write in doubt.'),
  input: JsonObject,
  text: Phrase.optional().describe("Why it failed, or the beginning of a tool's result."),
});
export type CallView = z.infer<typeof CallView>;

const Message = z
  .object({
    id: z.string(),
    role: z.enum(['user', 'assistant']),
    text: z.string(),
    createdAt: z.iso.datetime(),
    files: z.array(FileRef).optional().describe('Those attached, or those that a reply has made or fetched.'),
    mentions: z.array(z.string()).optional(),
    calls: z.array(z.string()).optional().describe('The functions that the model called with this message.'),
    outcomes: z.array(CallView).optional().describe('How each of these calls stands.'),
    citations: z.array(Citation).optional().describe('The sections that the text names as [n].'),
    partial: z.literal(true).optional().describe('It is still being written, or was stopped.'),
    stopped: z
      .literal(true)
      .optional()
      .describe('The reply was stopped, and this is the last message before that.'),
    error: Phrase.optional().describe('Why the reply ended without an answer.'),
  })
  .meta({ id: 'Message' });
export type Message = z.infer<typeof Message>;

export const ConversationSummary = z
  .object({
    id: z.string(),
    title: z.string(),
    agent: z.string().nullable(),
    auto: z.boolean(),
    model: z.string().nullable(),
    connections: z.record(z.string(), z.string()),
    createdAt: z.iso.datetime(),
    updatedAt: z.iso.datetime(),
  })
  .meta({ id: 'ConversationSummary' });
export type ConversationSummary = z.infer<typeof ConversationSummary>;

export const Conversation = z
  .object({
    ...ConversationSummary.shape,
    status: z.enum(['idle', 'running', 'waiting', 'interrupted']),
    reply: z
      .string()
      .nullable()
      .describe('The run of the newest reply, for its journal, `resume` and `retry`.'),
    interruption: Interruption.nullable(),
    mentions: z.array(z.string()),
    files: z.array(FileRef).describe('Those that a card can take, oldest first.'),
    messages: z.array(Message).describe('Oldest first.'),
    cards: z.array(Card),
    earlier: z.int().nullable().describe('As `before`, it gives the messages before these.'),
  })
  .meta({ id: 'Conversation' });
export type Conversation = z.infer<typeof Conversation>;

export const ConversationQuery = WaitQuery.extend({ before: z.coerce.number().int().min(1).optional() });

export const ConversationEvent = z.discriminatedUnion('type', [
  z.object({ type: z.literal('conversation'), conversation: Conversation }),
  z.object({ type: z.literal('text'), message: z.string(), text: z.string().describe('All of it so far.') }),
]);
export type ConversationEvent = z.infer<typeof ConversationEvent>;

export const Mention = z.object({ key: z.string(), name: z.string(), description: z.string().optional() });
export type Mention = z.infer<typeof Mention>;
