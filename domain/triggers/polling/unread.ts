import { limits } from '../../../schemas/limits.ts';
import type { Phrase } from '../../../schemas/phrase.ts';
import type { UnreadEvent } from '../../../store/definitions/polls.ts';

const longestPauseMs = 3600_000;
/** After this many failures in one poll, the service is taken to be in trouble as a whole, and is left alone. */
const failuresPerPoll = 3;

/**
 * The events of an installation that could not be loaded. They are kept apart from the cursor, so that they hold up
 * no later event. Each is tried again a few times, then given up until a person asks for another try.
 */
export class UnreadEvents {
  private readonly byId: Map<string, UnreadEvent>;
  private failures = 0;

  constructor(stored: UnreadEvent[] = []) {
    this.byId = new Map(stored.map((event) => [event.id, event]));
  }

  get hasFailedOften(): boolean {
    return this.failures >= failuresPerPoll;
  }

  get isFull(): boolean {
    return this.list().filter(({ isGivenUp }) => !isGivenUp).length >= limits.unreadEvents.waiting;
  }

  has(id: string): boolean {
    return this.byId.has(id);
  }

  /** Those that have waited longest come first. */
  due(pollMs: number, retryAskedAt: Date | undefined): UnreadEvent[] {
    const isDue = ({ isGivenUp, tries, triedAt }: UnreadEvent) => {
      if (retryAskedAt && retryAskedAt >= triedAt) return true;
      const pauseMs = Math.min(pollMs * (2 ** (tries - 1) - 1), longestPauseMs);
      return !isGivenUp && triedAt.getTime() + pauseMs <= Date.now();
    };
    return this.list()
      .filter(isDue)
      .sort((a, b) => a.triedAt.getTime() - b.triedAt.getTime());
  }

  /** The record of an event's failure. It is given up if the failure is final, or if this was its last try. */
  afterFailure(
    event: Pick<UnreadEvent, 'id' | 'locator' | 'after'>,
    { cause, isFinal, triedAt }: { cause: Phrase; isFinal: boolean; triedAt: Date },
  ): UnreadEvent {
    const before = this.byId.get(event.id);
    const tries = (before?.tries ?? 0) + 1;
    const isGivenUp = isFinal || tries >= limits.unreadEvents.tries || before?.isGivenUp === true;
    const failed = {
      id: event.id,
      locator: event.locator,
      after: event.after,
      cause,
      tries,
      triedAt,
      isGivenUp,
    };
    if (!isFinal) this.failures++;
    this.byId.set(event.id, failed);
    return failed;
  }

  remove(id: string): void {
    this.byId.delete(id);
  }

  /** Without the oldest of those that were given up. Each of those has a run that says so. */
  list(): UnreadEvent[] {
    const all = [...this.byId.values()];
    const dropped = new Set(all.filter(({ isGivenUp }) => isGivenUp).slice(0, -limits.unreadEvents.givenUp));
    return all.filter((event) => !dropped.has(event));
  }
}
