import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { route, type Api } from '../../client/api.ts';
import { lostNotice, watchEvents } from '../../client/events.ts';
import { Card, type CardRequest } from '../../schemas/chat/cards.ts';
import { Conversation, ConversationEvent, Mention } from '../../schemas/chat/conversations.ts';
import { typedMentions } from '../../schemas/chat/typed-mentions.ts';
import type { FileRef } from '../../schemas/definitions/fields.ts';
import { Run } from '../../schemas/runs/run.ts';
import type { Pending } from '../../schemas/runs/waits.ts';
import type { Context } from '../context.ts';
import { advising, Failure, ignoring, isTransient } from '../failure.ts';
import { didYouMean } from '../problems.ts';
import { styled } from '../terminal/text.ts';

const retryMs = 500;
const patienceMs = 60_000;

export const pathOf = (id: string): string => route`/conversations/${id}`;

export function unknownConversation({ command }: Context) {
  return advising(404, `See yours and their ids: ${command('conversations')}`);
}

export function watchConversation(api: Api, id: string, stop: AbortSignal) {
  return watchEvents(api, `${pathOf(id)}/events`, stop, (data) => api.parse(ConversationEvent, data));
}

export function sendCard(api: Api, id: string, body: CardRequest): Promise<Card> {
  return api.call('POST', route`/cards/${id}`, Card, { body });
}

/** The approval or question of a card, unless it has just been settled. */
export async function fetchPending(api: Api, { id, run = '' }: Card): Promise<Pending | undefined> {
  const asking = await api.get(route`/runs/${run}`, Run).catch(ignoring(404));
  return asking?.pending.find((pending) => pending.id === id);
}

export async function fetchMenu(api: Api): Promise<Mention[]> {
  return (await api.list('/mentions', Mention)).items;
}

/** An `@` is also at home in addresses and code, so what is not on the menu stays text. */
async function mentionsIn({ api, output }: Context, text: string): Promise<string[]> {
  const words = typedMentions(text);
  const menu = words.size ? (await fetchMenu(api)).map(({ key }) => key) : [];
  const [stray] = [...words].filter((word) => !menu.includes(word));
  if (stray !== undefined)
    output.note(
      styled(
        'yellow',
        `@${stray} is no workflow that you can start, so it is sent as text. ${didYouMean(stray, menu, '')}`.trim(),
      ),
    );
  return menu.filter((key) => words.has(key));
}

/** The idempotency key makes it safe to repeat a message whose answer was lost. */
export async function sendMessage(
  context: Context,
  id: string,
  { text, files }: { text: string; files: FileRef[] },
  stop: AbortSignal,
): Promise<Conversation> {
  const { api, output } = context;
  const headers = { 'Idempotency-Key': randomUUID() };
  const deadline = Date.now() + patienceMs;
  for (let attempt = 0; ; attempt++) {
    try {
      const body = { text, files, mentions: await mentionsIn(context, text) };
      return await api.call('POST', `${pathOf(id)}/messages`, Conversation, { body, headers });
    } catch (error) {
      if (!isTransient(error)) throw error;
      if (stop.aborted || Date.now() > deadline) {
        const look = context.command(`conversations ${id}`);
        throw new Failure(
          `${error.message} The message may have arrived. Look before you repeat it: ${look}`,
        );
      }
      if (attempt === 0) output.note(styled('yellow', lostNotice));
      await sleep(retryMs);
    }
  }
}
