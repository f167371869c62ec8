import type { Card } from '../../schemas/chat/cards.ts';
import type { Conversation, ConversationEvent } from '../../schemas/chat/conversations.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { Interruption } from '../../schemas/runs/waits.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { findRun, type RunRecord } from '../../store/runs/runs.ts';
import { findRoot } from '../../store/runs/tree.ts';
import { findMember } from '../../store/workspaces/members.ts';
import { notFound } from '../errors.ts';
import { awaitRunIfVisible } from '../runs/following.ts';
import { waitFor, waitToShow } from '../runs/wait-access.ts';
import { Watch, withLongPoll, type LongPoll } from '../runs/watch.ts';
import type { ApiServices } from '../services.ts';
import { isOwnCard, ownCard } from './card-decisions.ts';
import { messageIdOf, runOfCard, viewOfCard, viewOfWait } from './card-views.ts';
import { ownConversation } from './conversations.ts';
import { viewOfConversation } from './views.ts';

const hasOnlyTyped = (before: RunRecord, now: RunRecord) =>
  before.revision === now.revision && before.typing?.turn === now.typing?.turn;

/** The conversation now and after each change, and between those the text that is being written. */
export async function* followConversation(
  { changes }: ApiServices,
  member: Member,
  id: string,
  stop: AbortSignal,
  exchanges?: number,
): AsyncGenerator<ConversationEvent> {
  const watch = new Watch(changes, stop);
  watch.add(id);
  try {
    for (let newest: RunRecord | undefined, changed = new Set<string>(); ; changed = await watch.next()) {
      const isLast = stop.aborted;
      const reply =
        newest && !isLast && changed.size === 1 && changed.has(newest._id) && (await findRun(newest._id));
      if (newest && reply && hasOnlyTyped(newest, reply)) {
        const { turn = 1, text } = reply.typing ?? {};
        if (text && text !== newest.typing?.text)
          yield { type: 'text', message: messageIdOf(reply._id, turn), text };
        newest = reply;
        continue;
      }
      // A stream can last for days, and so outlast a membership.
      if (!(await findMember(member.workspace, member.id)))
        throw notFound(phrase(`conversation "${id}"`, `Das Gespräch „${id}“`));
      let seen;
      do seen = await viewOfConversation(member, await ownConversation(member, id), { exchanges });
      while (
        // A run that was not watched yet may have changed since it was read.
        watch.add(
          ...seen.replies.slice(0, 1).map(({ _id }) => _id),
          ...seen.view.cards.flatMap(({ run }) => run ?? []),
        )
      );
      [newest] = seen.replies;
      yield { type: 'conversation', conversation: seen.view };
      if (isLast) return;
    }
  } finally {
    watch.close();
  }
}

function goesOnBefore(status: string, interruption: Interruption | null, deadline: number): boolean {
  return status === 'running' || Date.parse(interruption?.resumesAt ?? '') < deadline;
}

/** The conversation as soon as it no longer goes on by itself, or as it is after `seconds`. */
export async function awaitConversation(
  services: ApiServices,
  member: Member,
  id: string,
  longPoll: LongPoll,
  before?: number,
): Promise<Conversation> {
  await untilAtRest(services, member, id, longPoll);
  return (await viewOfConversation(member, await ownConversation(member, id), { before })).view;
}

/** The newest exchange alone tells how a conversation stands, so no other is read at each change. */
async function untilAtRest(
  services: ApiServices,
  member: Member,
  id: string,
  longPoll: LongPoll,
): Promise<void> {
  if (longPoll.seconds <= 0) return;
  await withLongPoll(longPoll, async (over, deadline) => {
    for await (const event of followConversation(services, member, id, over, 1)) {
      if (event.type !== 'conversation') continue;
      if (!goesOnBefore(event.conversation.status, event.conversation.interruption, deadline)) return;
    }
  });
}

/** The card, once what its decision has set going has come to rest. */
export async function awaitCard(
  services: ApiServices,
  member: Member,
  id: string,
  { seconds, stop }: LongPoll,
): Promise<Card> {
  const deadline = Date.now() + seconds * 1000;
  const rest = () => ({ seconds: Math.max(deadline - Date.now(), 0) / 1000, stop });
  const card = isOwnCard(id) ? await ownCard(member, id) : undefined;
  const run = card ? await findRun((card.start && card.result) ?? card.run) : (await waitFor(member, id)).run;
  const root = run && (await findRoot(run));
  const reply = root?.awaitedBy ? await findRun(root.awaitedBy) : root;
  if (root && !root.chat) await awaitRunIfVisible(services, member, root._id, rest());
  // A named approver does not see the conversation.
  if (seconds > 0 && reply?.chat && reply.owner === member.id)
    await untilAtRest(services, member, reply.chat.conversation, rest());

  if (card) return viewOfCard(member, card, await runOfCard(card));
  const view = await viewOfWait(member, (await waitToShow(member, id)).wait, reply?._id ?? '');
  if (!view) throw notFound(phrase(`card "${id}"`, `Die Karte „${id}“`));
  return view;
}
