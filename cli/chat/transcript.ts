import type { Card } from '../../schemas/chat/cards.ts';
import type { Conversation, Message } from '../../schemas/chat/conversations.ts';
import { en } from '../../schemas/phrase.ts';
import type { Interruption } from '../../schemas/runs/waits.ts';
import { waitOfInterruption } from '../../schemas/waits/describe.ts';
import type { Output } from '../terminal/output.ts';
import { styled, type Line } from '../terminal/text.ts';
import { showValue } from '../terminal/values.ts';
import { quoted } from '../terminal/values.ts';
import { contentLines, describeForTerminal } from '../waits/describe.ts';
import { citationLine, isAnswered, saidLines, statusLines } from './describe.ts';

/** Prints what is new in a conversation, and nothing twice, however often it is seen. Pending cards are left out. */
export class Transcript {
  private readonly printed = new Set<string>();
  private readonly cards = new Map<string, string>();
  private interruption: string | undefined;
  /** The message that is being written. All its lines but the last are on the screen for good. */
  private draft: { id: string; text: string; lines: number } | undefined;

  /** @param isForEyes Answers are streamed and set behind a bar. Otherwise they come whole and as they are. */
  constructor(
    private readonly output: Output,
    private readonly isForEyes: boolean,
  ) {}

  /** Takes all as seen that comes before the newest `exchanges`. */
  skip({ messages, cards, reply, status }: Conversation, exchanges: number): void {
    const asked = messages.filter(({ role }) => role === 'user');
    const first = exchanges === 0 ? undefined : (asked.at(-exchanges) ?? asked[0]);
    const skipped = first ? messages.slice(0, messages.indexOf(first)) : messages;
    for (const message of skipped) this.printed.add(keyOf(message));
    if (!first && status === 'idle') this.printed.add(`${reply ?? ''} stopped`);
    for (const card of cards)
      if (skipped.some(({ id }) => id === card.message)) this.cards.set(card.id, stateOf(card));
  }

  /** The person has just typed the newest message. */
  skipSaid({ messages }: Conversation): void {
    const said = messages.findLast(({ role }) => role === 'user');
    if (said) this.printed.add(keyOf(said));
  }

  /** The person has just settled it, and been told so. */
  skipCard({ id }: Card): void {
    this.printed.add(id);
  }

  show(conversation: Conversation, { streams = true } = {}): void {
    const { messages, cards, status, interruption, reply } = conversation;
    const rest = [...cards];
    for (const [index, message] of messages.entries()) {
      // One that has not ended has no time of its own yet.
      const isLast = index === messages.length - 1;
      const time = isLast && message.partial ? '9' : message.createdAt;
      while (rest[0] && rest[0].createdAt < time) for (const card of rest.splice(0, 1)) this.showCard(card);
      if (!message.partial || !isLast || status === 'idle') this.showMessage(message);
      else if (streams) this.type(message.id, message.text);
    }
    for (const card of rest) this.showCard(card);
    // That of a started workflow stands on its card.
    this.showInterruption(
      cards.some((card) => card.interruption && card.run === interruption?.run) ? null : interruption,
    );
    const last = messages.at(-1);
    const wasStopped = status === 'idle' && last && last.error === undefined && !isAnswered(conversation);
    if (wasStopped && this.isNew(`${reply ?? ''} stopped`)) {
      this.endDraft();
      this.output.print(styled('dim', '  The reply was stopped.'));
    }
  }

  /** `text` is all of the message so far. */
  type(id: string, text: string): void {
    if (!this.isForEyes) return;
    if (this.draft && (this.draft.id !== id || !text.startsWith(this.draft.text))) {
      this.endDraft();
      this.output.print(styled('dim', '  That broke off, and the model begins again.'));
    }
    const lines = this.linesOf(text);
    this.output.printAll(lines.slice(this.draft?.lines ?? 0, -1));
    this.output.draft(lines.at(-1) ?? '');
    this.draft = { id, text, lines: lines.length - 1 };
  }

  /** Says what goes on, unless text is coming. */
  progress(text: string): void {
    if (!this.draft) this.output.progress(`  … ${text}`);
  }

  private linesOf(text: string) {
    return quoted(text.replaceAll('\t', '    '), this.output.columns);
  }

  private endDraft(): void {
    if (this.draft) this.output.printAll(this.linesOf(this.draft.text).slice(this.draft.lines));
    this.draft = undefined;
  }

  private isNew(key: string): boolean {
    return this.printed.size < this.printed.add(key).size;
  }

  private showMessage(message: Message): void {
    if (!this.isNew(keyOf(message))) return;
    const { output } = this;
    const { id, role, text, calls = [], citations = [], files = [], error } = message;
    if (role === 'assistant' && text) this.type(id, text);
    this.endDraft();
    if (role === 'user') output.printAll(saidLines(message, output.columns));
    else if (text && !this.isForEyes) output.source(`${text}\n`);
    if (this.isForEyes)
      output.printAll(calls.map((name) => styled('dim', `  · ${name.slice(0, 63).replace('__', '.')}`)));
    if (role === 'assistant') output.printAll(files.map((file) => `  ${showValue(file)}`));
    output.printAll(citations.map((citation) => citationLine(citation, output.columns)));
    if (error !== undefined)
      output.printAll([
        styled('red', '  ✗ The reply ended without an answer:'),
        ...quoted(en(error), output.columns),
      ]);
  }

  private showCard(card: Card): void {
    const { output } = this;
    if (this.printed.has(card.id) || this.cards.get(card.id) === stateOf(card)) return;
    this.cards.set(card.id, stateOf(card));
    // Its approval or question follows.
    if (card.status === 'pending' || card.status === 'waiting') return;
    output.printAll(statusLines(card, output.columns));
    if (card.interruption) output.printAll(interruptionLines(card.interruption, output.columns));
  }

  private showInterruption(interruption: Interruption | null): void {
    const { output } = this;
    const state = JSON.stringify(interruption);
    if (interruption && state !== this.interruption) {
      this.endDraft();
      output.printAll([
        styled('yellow', `  ! The reply is interrupted (${interruption.reason}):`),
        ...interruptionLines(interruption, output.columns),
      ]);
    }
    this.interruption = state;
  }
}

function interruptionLines(interruption: Interruption, columns: number): Line[] {
  return contentLines(describeForTerminal(waitOfInterruption(interruption.run ?? '', interruption)), columns);
}

/** A retry gives the id of an error to the message that takes its place. */
const keyOf = ({ id, createdAt, partial, error }: Message) =>
  `${id} ${partial || error !== undefined ? createdAt : ''}`;

const stateOf = ({ status, text }: Card) => `${status} ${en(text)}`;
