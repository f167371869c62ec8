import type { TypingDisplay } from '../../engine/agents/task.ts';
import { limits } from '../../schemas/limits.ts';
import { noteTyping } from '../../store/chat/replies.ts';
import type { RunRecord } from '../../store/runs/runs.ts';

const pauseMs = 80;

/** Passes a model's text on to whoever follows the conversation, in any process. Losing a piece does no harm. */
export class Typing implements TypingDisplay {
  private latest = '';
  private stored = '';
  private writing?: Promise<void>;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly reply: RunRecord,
    private readonly turn: number,
  ) {}

  readonly show = (text: string): void => {
    this.latest = text.slice(0, limits.messageCharacters);
    if (this.timer || this.latest === this.stored) return;
    this.timer = setTimeout(() => void this.store(), this.stored ? pauseMs : 0);
  };

  async stop(): Promise<void> {
    this.latest = this.stored;
    clearTimeout(this.timer);
    await this.writing;
  }

  finish(): Promise<void> {
    return noteTyping(this.reply, { turn: this.turn + 1, text: '' });
  }

  private async store(): Promise<void> {
    this.stored = this.latest;
    await (this.writing = noteTyping(this.reply, { turn: this.turn, text: this.stored }).catch(
      () => undefined,
    ));
    this.timer = undefined;
    this.show(this.latest);
  }
}
