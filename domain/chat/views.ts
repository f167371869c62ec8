import { describeBegunWrites } from '../../engine/interlock/doubts.ts';
import type { JournalRecord, Stored } from '../../engine/records.ts';
import type { Card } from '../../schemas/chat/cards.ts';
import type { Answer, Conversation, Message, Said } from '../../schemas/chat/conversations.ts';
import { limits } from '../../schemas/limits.ts';
import type { ModelReply } from '../../schemas/runs/messages.ts';
import { hasEnded } from '../../schemas/runs/run.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { findCardsOf } from '../../store/chat/cards.ts';
import type { ConversationRecord } from '../../store/chat/conversations.ts';
import { findReplies, findSubagentsOf } from '../../store/chat/replies.ts';
import { findBranchesOf } from '../../store/runs/branches.ts';
import { findEntriesOf } from '../../store/runs/journal.ts';
import { runStore } from '../../store/runs/run-store.ts';
import type { RunRecord } from '../../store/runs/runs.ts';
import { loadValue } from '../../store/runs/values.ts';
import { findDecisionsIn } from '../../store/runs/waits.ts';
import { viewOf } from '../runs/views.ts';
import { CallViews } from './call-views.ts';
import { messageIdOf, runOfCard, viewOfCard, viewOfWait } from './card-views.ts';
import { summaryOf } from './conversations.ts';

const decisionsShown = 500;

async function messagesOf(
  reply: RunRecord,
  turns: JournalRecord[],
  previous: RunRecord | undefined,
  callViews: CallViews,
): Promise<Message[]> {
  const { _id: id, typing, status, createdAt, endedAt } = reply;
  const said = (await loadValue(reply.input)) as Said;
  const output = reply.output && ((await loadValue(reply.output)) as Answer);
  const messages: Message[] = [
    { id: messageIdOf(id), role: 'user', ...said, createdAt: createdAt.toISOString() },
  ];
  const add = (turn: number, at: Date, rest: Omit<Message, 'id' | 'role' | 'createdAt'>) =>
    messages.push({ id: messageIdOf(id, turn), role: 'assistant', createdAt: at.toISOString(), ...rest });

  // A reply begins with the files of the one before it.
  const known = new Set([...(previous?.files ?? []), ...said.files].map((file) => file.id));
  const gained = reply.files.filter((file) => !known.has(file.id));

  for (const [index, turn] of turns.entries()) {
    const { text, calls } = await loadValue(turn.content as Stored<ModelReply>);
    const citations = index === turns.length - 1 && output?.citations.length ? output.citations : undefined;
    const names = calls.length ? calls.map(({ name }) => name) : undefined;
    const files = !names && index === turns.length - 1 && gained.length > 0 ? gained : undefined;
    const mayGoOn = !hasEnded(status) && index === turns.length - 1;
    const outcomes = names && (await callViews.ofTurn(reply, turn._id, calls, mayGoOn));
    if (text ?? names)
      add(index + 1, turn.createdAt, { text: text ?? '', calls: names, outcomes, citations, files });
  }
  const next = turns.length + 1;
  const text = typing?.turn === next ? typing.text : '';
  const error = status === 'cancelled' ? await describeBegunWrites(runStore, reply) : reply.error?.message;
  if (text || error)
    add(next, endedAt ?? turns.at(-1)?.createdAt ?? createdAt, {
      text,
      error,
      ...(text && { partial: true }),
    });
  const last = messages.at(-1);
  if (last && status === 'cancelled') last.stopped = true;
  return messages;
}

async function cardsOf(member: Member, replies: string[]): Promise<Card[]> {
  const [records, subagents] = await Promise.all([findCardsOf(...replies), findSubagentsOf(replies)]);
  const started = await Promise.all(records.map(async (card) => ({ card, run: await runOfCard(card) })));
  // By each run that may ask something, the reply that it goes back to.
  const askers = new Map([
    ...replies.map((reply) => [reply, reply] as const),
    ...subagents,
    ...started.flatMap(({ card, run }) =>
      (run ? [run.id, ...run.pending.map((each) => each.run)] : []).map((id) => [id, card.run] as const),
    ),
  ]);
  for (const { _id, branch } of await findBranchesOf([...askers.keys()]))
    askers.set(_id, askers.get(branch?.of ?? '') ?? '');
  const waits = await findDecisionsIn([...askers.keys()], decisionsShown);
  const cards = await Promise.all([
    ...started.map(({ card, run }) => viewOfCard(member, card, run)),
    ...waits.map((wait) => viewOfWait(member, wait, askers.get(wait.run) ?? '')),
  ]);
  return cards.filter((card) => card !== undefined).sort((a, b) => a.createdAt.localeCompare(b.createdAt));
}

/** A reply that waits for a workflow stands as that does. */
async function standingOf(
  reply: RunRecord | undefined,
  cards: Card[],
): Promise<Pick<Conversation, 'status' | 'interruption'>> {
  if (!reply || hasEnded(reply.status)) return { status: 'idle', interruption: null };
  if (reply.status === 'interrupted') {
    const { interruption } = await viewOf({ ...reply, steps: [] }, { abridge: true });
    // Without one, it has just gone on.
    return { status: interruption ? 'interrupted' : 'running', interruption };
  }
  const own =
    reply.status === 'waiting' ? cards.filter(({ message }) => message === messageIdOf(reply._id)) : [];
  const stopped = own.find(({ interruption }) => interruption);
  if (stopped?.interruption)
    return {
      status: 'interrupted',
      interruption: { ...stopped.interruption, run: stopped.interruption.run ?? stopped.run },
    };
  return {
    status: own.some(({ status }) => status === 'pending') ? 'waiting' : 'running',
    interruption: null,
  };
}

/** @returns The view, and the replies that it was made from, newest first. */
export async function viewOfConversation(
  member: Member,
  conversation: ConversationRecord,
  { before, exchanges = limits.exchangesShown }: { before?: number; exchanges?: number } = {},
) {
  const found = await findReplies(conversation._id, exchanges + 1, before);
  const replies = found.slice(0, exchanges);
  const ids = replies.map(({ _id }) => _id);
  const [turns, cards] = await Promise.all([findEntriesOf(ids, 'turn'), cardsOf(member, ids)]);
  const callViews = await CallViews.of(ids, cards);
  const messages = await Promise.all(
    replies.map((reply, index) =>
      messagesOf(
        reply,
        turns.filter(({ run }) => run === reply._id),
        found[index + 1],
        callViews,
      ),
    ),
  );
  const [newest] = before === undefined ? replies : await findReplies(conversation._id, 1);
  const itsCards = newest && newest !== replies[0] ? await cardsOf(member, [newest._id]) : cards;
  const view: Conversation = {
    ...summaryOf(conversation),
    ...(await standingOf(newest, itsCards)),
    reply: newest?._id ?? null,
    mentions: newest?.chat?.mentions ?? [],
    files: newest?.files ?? [],
    messages: messages.reverse().flat(),
    cards,
    earlier: found.length > replies.length ? (replies.at(-1)?.chat?.index ?? null) : null,
  };
  return { view, replies };
}
