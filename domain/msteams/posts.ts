import type { IAdaptiveCard } from '@microsoft/teams.cards';
import type { Conversation, Message } from '../../schemas/chat/conversations.ts';
import { inLanguage } from '../../schemas/phrase.ts';
import type { Reader } from '../../schemas/waits/reader.ts';
import { renderCard, renderInterruptedReply } from './cards.ts';
import { lines, spread } from './elements.ts';

export interface Wanted {
  /** It stays while the content changes. */
  key: string;
  content: IAdaptiveCard;
}

function cardsOf({ text, citations = [], error }: Message, { language }: Reader): IAdaptiveCard[] {
  const sources = citations.map(({ number, title, heading }) =>
    [`[${number}] ${title}`, heading].filter(Boolean).join(' › '),
  );
  return spread([
    ...lines(text),
    ...lines(sources.join('\n'), { isSubtle: true, size: 'Small' }),
    ...lines(error ? inLanguage(error, language) : '', { color: 'Attention' }),
  ]);
}

/** What Teams should show of a conversation, oldest first. Text is sent once it is complete. */
export function postsOf(view: Conversation, publicUrl: string, reader: Reader): Wanted[] {
  const { messages, cards, status, interruption, reply } = view;
  // The answer gets its citations as its reply ends.
  const unfinished = status === 'running' && messages.at(-1);
  const isComplete = (message: Message) =>
    message.error ?? message.calls ?? (!message.partial && message !== unfinished);
  const posts = [
    ...messages
      .filter((message) => message.role === 'assistant' && isComplete(message))
      .flatMap((message) =>
        cardsOf(message, reader).map((content, part) => ({
          at: message.createdAt,
          key: `${message.id}_${part}`,
          content,
        })),
      ),
    ...cards.map((card) => ({
      at: card.createdAt,
      key: card.id,
      content: renderCard(card, publicUrl, reader),
    })),
  ].sort((a, b) => a.at.localeCompare(b.at));
  // The card of a run tells of that run's interruption.
  if (!interruption || interruption.resumesAt || cards.some((card) => card.interruption)) return posts;
  const content = renderInterruptedReply(String(reply), interruption, publicUrl, reader);
  return [...posts, { key: `${String(reply)}_${interruption.reason}`, content }];
}
