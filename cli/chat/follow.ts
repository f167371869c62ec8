import { lostNotice } from '../../client/events.ts';
import type { Card } from '../../schemas/chat/cards.ts';
import { Conversation } from '../../schemas/chat/conversations.ts';
import type { FileRef } from '../../schemas/definitions/fields.ts';
import type { Context } from '../context.ts';
import type { Prompter } from '../terminal/prompter.ts';
import { styled } from '../terminal/text.ts';
import { waitLines } from '../waits/describe.ts';
import { Dialogue } from '../waits/dialogue.ts';
import { formLines, isUnderWay, isWait, newestCards, waysToSettle } from './describe.ts';
import { FormDialogue } from './form-dialogue.ts';
import { fetchPending, pathOf, sendMessage, watchConversation } from './requests.ts';
import { Transcript } from './transcript.ts';

export const isPending = ({ status }: Card): boolean => status === 'pending';

function hasComeToRest({ status, interruption }: Conversation): boolean {
  return status !== 'running' && interruption?.resumesAt === undefined;
}

/** One conversation on the screen. */
export class Follower {
  readonly transcript: Transcript;
  private interrupted = new AbortController();

  constructor(
    readonly context: Context,
    public conversation: Conversation,
  ) {
    this.transcript = new Transcript(context.output, !!context.prompter || context.output.isTerminal);
  }

  /** Ctrl-C does not end the process during `work`. */
  async holdingCtrlC<T>(work: () => Promise<T>): Promise<T> {
    const interrupt = () => this.interrupted.abort();
    // Not `once`: npx passes on a Ctrl-C that the terminal has already delivered.
    process.on('SIGINT', interrupt);
    try {
      return await work();
    } finally {
      process.off('SIGINT', interrupt);
      this.context.output.clearProgress();
      this.context.prompter?.release();
    }
  }

  /** Calls `onSent` once the server has the message. */
  async say(message: { text: string; files: FileRef[] }, onSent?: () => void): Promise<void> {
    this.interrupted = new AbortController();
    this.conversation = await sendMessage(
      this.context,
      this.conversation.id,
      message,
      this.interrupted.signal,
    );
    onSent?.();
    this.transcript.skipSaid(this.conversation);
    await this.followOn();
  }

  /** Shows the newest reply until it ends, needs something that is not given here, or Ctrl-C comes. */
  follow(): Promise<void> {
    this.interrupted = new AbortController();
    return this.followOn();
  }

  private async followOn(): Promise<void> {
    while (await this.untilRest()) {
      const pending = newestCards(this.conversation).filter(isPending);
      const card = pending.find(({ mayDecide }) => mayDecide);
      const { prompter } = this.context;
      if (!card || !prompter) return this.describe(pending);
      if (!(await this.offer(card, prompter))) return;
    }
    // Whoever has confirmed a workflow wants its end, so Ctrl-C only stops looking at it.
    if (!newestCards(this.conversation).some(isUnderWay)) await this.stop();
  }

  async stop(): Promise<void> {
    const path = `${pathOf(this.conversation.id)}/stop`;
    this.conversation = await this.context.api.call('POST', path, Conversation);
    this.transcript.show(this.conversation);
  }

  /** False after Ctrl-C. */
  private async untilRest(): Promise<boolean> {
    const { api, output } = this.context;
    for await (const event of watchConversation(api, this.conversation.id, this.interrupted.signal)) {
      if (event === 'lost') output.note(styled('yellow', lostNotice));
      else if (event.type === 'text') this.transcript.type(event.message, event.text);
      else {
        this.conversation = event.conversation;
        this.transcript.show(this.conversation);
        if (hasComeToRest(this.conversation)) break;
        this.transcript.progress(newestCards(this.conversation).find(isUnderWay)?.step ?? 'Working');
      }
    }
    output.clearProgress();
    return !this.interrupted.signal.aborted;
  }

  /** Prints cards that are not settled here. */
  async describe(cards: Card[]): Promise<void> {
    const { api, output } = this.context;
    for (const card of output.json ? [] : cards) {
      const wait = isWait(card) && (await fetchPending(api, card));
      if (wait === undefined) continue;
      output.printAll([
        '',
        ...(wait ? waitLines(wait, output.columns) : formLines(card, output.columns)),
        ...(card.mayDecide ? [] : [styled('yellow', `This ${card.type} is for someone else.`)]),
        ...waysToSettle(this.context, card),
      ]);
    }
  }

  /** False if the person leaves it for later. */
  async offer(card: Card, prompter: Prompter): Promise<boolean> {
    const { context } = this;
    const wait = isWait(card) && (await fetchPending(context.api, card));
    if (wait === undefined) return true;
    const gone = new AbortController();
    const isSettled = await this.watching(
      ({ cards }) => {
        if (!cards.some((other) => other.id === card.id && isPending(other))) gone.abort();
      },
      () =>
        wait
          ? new Dialogue(context, prompter, gone.signal).settle(wait)
          : new FormDialogue(context, prompter, card, gone.signal).settle(),
    );
    if (isSettled && wait) this.transcript.skipCard(card);
    if (!isSettled && gone.signal.aborted)
      context.output.print('It was settled elsewhere, or is no longer open.');
    return isSettled || gone.signal.aborted;
  }

  /** Passes on the changes while a person is being asked. */
  async watching<T>(onChange: (conversation: Conversation) => void, ask: () => Promise<T>): Promise<T> {
    const over = new AbortController();
    const watch = async () => {
      for await (const event of watchConversation(this.context.api, this.conversation.id, over.signal)) {
        if (event === 'lost' || event.type === 'text' || over.signal.aborted) continue;
        this.conversation = event.conversation;
        onChange(event.conversation);
      }
    };
    // What has gone wrong comes out with the person's next request, and takes nothing that they have typed.
    watch().catch(() => undefined);
    try {
      return await ask();
    } finally {
      over.abort();
    }
  }
}
