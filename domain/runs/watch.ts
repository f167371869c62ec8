import type { Changes } from '../../store/changes.ts';

/** How long a request may wait for its answer, and the signal that ends the wait early. */
export interface LongPoll {
  seconds: number;
  stop: AbortSignal;
}

/** Gives `work` a signal that ends when the long poll does. */
export async function withLongPoll<T>(
  { seconds, stop }: LongPoll,
  work: (over: AbortSignal, deadline: number) => Promise<T>,
): Promise<T> {
  const over = new AbortController();
  const end = () => over.abort();
  const timer = setTimeout(end, seconds * 1000);
  stop.addEventListener('abort', end);
  if (seconds === 0 || stop.aborted) end();
  try {
    return await work(over.signal, Date.now() + seconds * 1000);
  } finally {
    clearTimeout(timer);
    stop.removeEventListener('abort', end);
  }
}

/** Collects the changes of some runs and conversations, so that none is missed between two looks. */
export class Watch {
  private readonly subscriptions = new Map<string, () => void>();
  private changed = new Set<string>();
  private wake?: () => void;
  private readonly onStop = () => this.note('stop');

  constructor(
    private readonly changes: Changes,
    private readonly stop: AbortSignal,
    private readonly ignoresProgress = false,
  ) {
    stop.addEventListener('abort', this.onStop);
  }

  /** True if one of them is new. */
  add(...ids: string[]): boolean {
    const count = this.subscriptions.size;
    for (const id of ids) {
      if (!this.subscriptions.has(id))
        this.subscriptions.set(
          id,
          this.changes.subscribe(id, (isProgress) => {
            if (!(isProgress && this.ignoresProgress)) this.note(id);
          }),
        );
    }
    return this.subscriptions.size > count;
  }

  /** What has changed since the last call, once something has or `stop` has come. */
  async next(): Promise<Set<string>> {
    if (this.changed.size === 0) await new Promise<void>((resolve) => (this.wake = resolve));
    const { changed } = this;
    this.changed = new Set();
    return changed;
  }

  close(): void {
    this.subscriptions.forEach((unsubscribe) => unsubscribe());
    this.stop.removeEventListener('abort', this.onStop);
  }

  private note(id: string): void {
    this.changed.add(id);
    this.wake?.();
  }
}
