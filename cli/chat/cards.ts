import { route } from '../../client/api.ts';
import { Card, type CardRequest } from '../../schemas/chat/cards.ts';
import { Conversation } from '../../schemas/chat/conversations.ts';
import { en } from '../../schemas/phrase.ts';
import { readAssignment, readInputOption } from '../arguments.ts';
import type { Context } from '../context.ts';
import { exitCodes, Failure, wrongUsage, type ExitCode } from '../failure.ts';
import { readGiven } from '../runs/form.ts';
import { exitCodeOfCard, formOf, isWait, newestCards, waysOn } from './describe.ts';
import { Follower } from './follow.ts';
import { pathOf, sendCard } from './requests.ts';

export async function confirm(
  context: Context,
  id: string,
  words: string[],
  options: { input?: string },
): Promise<ExitCode> {
  const assignments = words.map(readAssignment);
  const base = await readInputOption(options.input);
  const card = await fetchOpenCard(context, id);
  const input = await readGiven(context.api, formOf(card), base, assignments);
  return settle(context, card, { decision: 'approve', input });
}

export async function decline(
  context: Context,
  id: string,
  { comment }: { comment?: string },
): Promise<ExitCode> {
  return settle(context, await fetchOpenCard(context, id), { decision: 'reject', comment });
}

async function fetchOpenCard({ api, command }: Context, id: string): Promise<Card> {
  const card = await api.get(route`/cards/${id}`, Card);
  if (isWait(card)) throw wrongUsage(`That is no card to confirm. See how to settle it: ${command('inbox')}`);
  if (card.status !== 'pending')
    throw new Failure(`This card has been decided. ${en(card.text)}`, { status: 409 });
  return card;
}

/** Decides, and shows the reply as it goes on. */
async function settle(context: Context, card: Card, request: CardRequest): Promise<ExitCode> {
  const { api, output } = context;
  const follower = new Follower(context, await api.get(pathOf(card.conversation ?? ''), Conversation));
  follower.transcript.skip(follower.conversation, 0);
  const decided = await sendCard(api, card.id, request);
  await follower.holdingCtrlC(() => follower.follow());
  const { conversation } = follower;
  if (!output.json) output.note(...waysOn(context, conversation));
  output.document(conversation);
  if (newestCards(conversation).some(({ id }) => id === card.id) && conversation.status !== 'idle')
    return exitCodes.stillOpen;
  return exitCodeOfCard(conversation.cards.find(({ id }) => id === card.id) ?? decided);
}
