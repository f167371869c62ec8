import { setTimeout as sleep } from 'node:timers/promises';
import { isAtWork } from '../engine/status.ts';
import type { RunStatus } from '../schemas/runs/run.ts';
import { Conversations } from './chat/conversations.ts';
import { database } from './database.ts';
import { observers } from './observers.ts';
import { Runs } from './runs/runs.ts';

const reopenDelayMs = 500;
const pauseWithWorkerMs = 50;

/** @param isProgress The run has only moved from one step to another. */
export type Listener = (isProgress: boolean) => void;

/** Tells listeners when a run or a conversation changed, in whichever process. One change stream serves them all. */
export class Changes {
  private readonly listeners = new Map<string, Set<Listener>>();
  private stream?: { close(): Promise<void> };
  private closed = false;

  /** @param hasWorker Most changes are then this process's own, and the stream can be read in larger batches. */
  constructor(private readonly hasWorker: boolean) {
    observers.push({ runChanged: ({ after }) => this.notify(after._id, isAtWork(after.status)) });
    void this.follow();
  }

  /** A listener may be called without a change. Returns the function that ends the subscription. */
  subscribe(id: string, listener: Listener): () => void {
    const ofId = this.listeners.get(id) ?? new Set();
    this.listeners.set(id, ofId.add(listener));
    return () => {
      if (ofId.delete(listener) && ofId.size === 0) this.listeners.delete(id);
    };
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.stream?.close();
  }

  private async follow(): Promise<void> {
    while (!this.closed) {
      try {
        const watched = { 'ns.coll': { $in: [Runs.collection.name, Conversations.collection.name] } };
        const fields = '$updateDescription.updatedFields';
        const status = { $ifNull: [`${fields}.status`, '$fullDocument.status'] };
        const told = { documentKey: 1, status, position: `${fields}.position` };
        const stream = database().watch<
          object,
          { documentKey?: { _id: string }; status?: RunStatus; position?: number }
        >([{ $match: watched }, { $project: told }]);
        this.stream = stream;
        // Changes from before the stream was open are not in it.
        stream.once('resumeTokenChanged', () => {
          for (const id of this.listeners.keys()) this.notify(id, false);
        });
        for await (const { documentKey, status, position } of stream) {
          const isProgress = status === undefined ? position !== undefined : isAtWork(status);
          if (documentKey) this.notify(documentKey._id, isProgress);
          if (this.hasWorker && stream.bufferedCount() === 0) await sleep(pauseWithWorkerMs);
        }
      } catch {
        await sleep(reopenDelayMs);
      }
    }
  }

  private notify(id: string, isProgress: boolean): void {
    this.listeners.get(id)?.forEach((listener) => listener(isProgress));
  }
}
