import type { Card } from '../../schemas/chat/cards.ts';
import type { Conversation, Message } from '../../schemas/chat/conversations.ts';
import { own, type JsonObject } from '../../schemas/json.ts';
import type { Citation } from '../../schemas/knowledge/sources.ts';
import { en } from '../../schemas/phrase.ts';
import { waitOfCard, waitOfInterruption } from '../../schemas/waits/describe.ts';
import type { Context } from '../context.ts';
import { exitCodes, type ExitCode } from '../failure.ts';
import { isRequired } from '../runs/field-labels.ts';
import type { Form } from '../runs/form.ts';
import { shorten, styled, wrap, type Line, type Style } from '../terminal/text.ts';
import { layOut, nameOf, quoted, showValue } from '../terminal/values.ts';
import { describeForTerminal } from '../waits/describe.ts';
import { suggestions, waysOn as waysOnFromWait } from '../waits/suggestions.ts';

const noteForm: Form = { title: { type: 'text', required: true }, text: { type: 'text', required: true } };

export const formOf = ({ type, fields = {} }: Card): Form => (type === 'workflow' ? fields : noteForm);

/** An approval or a question, and not one of Stellwerk's own cards. */
export const isWait = (card: Card): boolean => waitOfCard(card) !== undefined;

export const isUnderWay = ({ status }: Card): boolean =>
  ['running', 'waiting', 'interrupted'].includes(status);

const haveFailed: Card['status'][] = ['failed', 'denied', 'cancelled', 'rejected', 'expired'];

/** The cards that came of the newest message. */
export function newestCards({ messages, cards }: Conversation): Card[] {
  const asked = messages.findLast(({ role }) => role === 'user');
  return cards.filter(({ message }) => message === asked?.id);
}

export function isAnswered({ messages }: Conversation): boolean {
  const last = messages.at(-1);
  return last?.role === 'assistant' && !last.partial && !last.calls && last.error === undefined;
}

export function exitCodeOfCard(card: Card): ExitCode {
  if (card.status === 'pending' || isUnderWay(card)) return exitCodes.stillOpen;
  return haveFailed.includes(card.status) ? exitCodes.failure : exitCodes.success;
}

/** A model will gladly answer although the workflow has failed, and a script must not take that for success. */
export function exitCodeOf(conversation: Conversation): ExitCode {
  if (conversation.status !== 'idle') return exitCodes.stillOpen;
  if (!isAnswered(conversation)) return exitCodes.failure;
  const codes = newestCards(conversation)
    .filter((card) => !isWait(card))
    .map(exitCodeOfCard);
  return codes.find((code) => code !== exitCodes.success) ?? exitCodes.success;
}

export function saidLines({ text, files = [] }: Message, columns: number): Line[] {
  const pieces = [...text.split('\n'), ...files.map(({ name }) => `(attached: ${name})`)].flatMap((line) =>
    wrap(line, Math.max(columns - 3, 8)),
  );
  return ['', ...pieces.map((piece) => styled('bold', `> ${piece}`))];
}

export function citationLine({ number, title, heading, section }: Citation, columns: number): Line {
  return styled('dim', shorten(`  [${number}] ${title}, ${heading ?? `section ${section + 1}`}`, columns));
}

/** Shows exactly what confirming will use, and shortens nothing. */
export function formLines(card: Card, columns: number, edits: JsonObject = {}): Line[] {
  const form = formOf(card);
  const values = { ...card.input, ...edits };
  const rows = Object.entries(form).map(([name, field]) => {
    const value = own(values, name) ?? '';
    const isEdited = Object.hasOwn(edits, name);
    return {
      label: nameOf(name) + (isEdited ? ' (edited)' : ''),
      text: value === '' ? `(${isRequired(field) ? 'required' : 'optional'})` : showValue(value),
      isExternal: !isEdited && Boolean(own(card.origins, name)?.length),
    };
  });
  const sources = [...new Set(Object.values(card.origins).flat())].join(', ');
  return [
    styled('bold', en(card.text)),
    ...layOut(rows, columns),
    ...(rows.some(({ isExternal }) => isExternal)
      ? [styled('yellow', `  ! filled in after reading from outside: ${sources}`)]
      : []),
    ...(card.missingConnections ?? []).map((service) =>
      styled('yellow', `  It needs your account at ${service}.`),
    ),
  ];
}

function wordsFor(card: Card): string {
  const waiting = waitOfCard(card);
  if (!waiting) return card.interruption ? `"${card.name ?? ''}" is interrupted:` : en(card.text);
  const { title, closing } = describeForTerminal(waiting.wait, waiting.state);
  return `${title}: ${closing?.text ?? card.status}.`;
}

/** How a card stands that is no longer pending. */
export function statusLines(card: Card, columns: number): Line[] {
  const { status } = card;
  const [style, mark]: [Style, string] = isUnderWay(card)
    ? ['cyan', '…']
    : haveFailed.includes(status)
      ? ['red', '✗']
      : status === 'declined'
        ? ['dim', '-']
        : ['green', '✓'];
  const words = wordsFor(card);
  // An output or an error may come from outside.
  const [first = ''] = wrap(words.split(/\r?\n/, 1)[0] ?? '', Math.max(columns - 5, 8));
  const fits = first === words;
  return fits
    ? [['  ', styled(style, mark), ` ${words}`]]
    : [['  ', styled(style, `${mark} ${status}`)], ...quoted(words, columns), ''];
}

export function waysToSettle(context: Context, card: Card): Line[] {
  const { id, input, mayDecide, missingConnections = [] } = card;
  if (!mayDecide) return [];
  const waiting = waitOfCard(card);
  if (waiting) return waysOnFromWait(context, waiting.wait);
  const blanks = Object.entries(formOf(card)).flatMap(([name, field]) =>
    isRequired(field) && !Object.hasOwn(input, name) ? `${name}=VALUE` : [],
  );
  return [
    ...missingConnections.map((service) => [
      'First: ',
      styled('cyan', context.command(`connect ${service}`)),
    ]),
    ...suggestions(context, [['confirm', id, ...blanks].join(' '), `decline ${id}`]),
  ];
}

/** The commands for all that is open, for someone who is not at the prompt. */
export function waysOn(context: Context, conversation: Conversation): Line[] {
  const { id, status, reply, interruption, cards, messages } = conversation;
  const hint = (words: string, command: string): Line => [words, styled('cyan', context.command(command))];
  const hasFailed = status === 'idle' && messages.at(-1)?.error !== undefined;
  return [
    ...(interruption
      ? waysOnFromWait(context, waitOfInterruption(interruption.run ?? reply ?? '', interruption))
      : []),
    ...cards
      .filter(isUnderWay)
      .flatMap(({ name = '', run }) => (run ? [hint(`Cancel "${name}" with: `, `cancel ${run}`)] : [])),
    ...(hasFailed ? [hint('See what it did: ', `runs ${reply ?? ''} --journal`)] : []),
    hint('The conversation goes on with: ', `chat --continue ${id}`),
  ];
}
