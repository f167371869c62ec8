import { setTimeout as sleep } from 'node:timers/promises';
import { Runs } from './runs.ts';

const reopenDelayMs = 500;

/** Tells listeners when a run changed, in whichever process. One change stream serves them all. */
export class RunChanges {
  private readonly listeners = new Map<string, Set<() => void>>();
  private stream?: { close(): Promise<void> };
  private closed = false;

  constructor() {
    void this.follow();
  }

  /** A listener may be called without a change. Returns the function that ends the subscription. */
  subscribe(run: string, listener: () => void): () => void {
    const ofRun = this.listeners.get(run) ?? new Set();
    this.listeners.set(run, ofRun.add(listener));
    return () => {
      if (ofRun.delete(listener) && ofRun.size === 0) this.listeners.delete(run);
    };
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.stream?.close();
  }

  private async follow(): Promise<void> {
    while (!this.closed) {
      try {
        const stream = Runs.collection.watch([{ $project: { documentKey: 1 } }]);
        this.stream = stream;
        // Changes from before the stream was open are not in it.
        stream.once('resumeTokenChanged', () => this.notify([...this.listeners.keys()]));
        for await (const change of stream) {
          if ('documentKey' in change) this.notify([String(change.documentKey._id)]);
        }
      } catch {
        await sleep(reopenDelayMs);
      }
    }
  }

  private notify(runs: string[]): void {
    for (const run of runs) this.listeners.get(run)?.forEach((listener) => listener());
  }
}
