import { own, type Json, type JsonObject } from '../../schemas/json.ts';
import type { ActiveStep } from '../active-step.ts';
import { fingerprint } from '../fingerprint.ts';
import { once, recall } from '../journal.ts';
import type { Remember } from '../ports.ts';
import type { Sender, WriteRecord } from '../records.ts';

/** What a tool keeps between the attempts at one write, such as the id of a draft that it has prepared. */
export class WriteMemory {
  /** The values that the tool was last given. They are stored with the claim. */
  readonly used: JsonObject;

  /** @param claimed What the attempt in doubt was given. A worker that lost its claim may have kept newer values. */
  private constructor(
    private readonly step: ActiveStep,
    private readonly write: WriteRecord,
    private readonly claimed: JsonObject,
  ) {
    this.used = { ...claimed };
  }

  static async of(step: ActiveStep, write: WriteRecord): Promise<WriteMemory> {
    return new WriteMemory(step, write, write.memory ? await step.loadValue(write.memory) : {});
  }

  /** A value is good for one idempotency key at one account. */
  at(sender: Sender | undefined): Remember {
    const { step, write, claimed, used } = this;
    const scope = fingerprint([write.idempotencyKey, sender?.identity]);
    return async <T extends Json>(
      name: string,
      make: () => Promise<T>,
      isStale?: (kept: T) => Promise<boolean>,
    ) => {
      // The journal only grows, so a value is replaced by its next edition.
      const keyOf = (edition: number) => `${write._id}/memory/${scope}/${name}/${edition}`;
      let kept: T | undefined;
      let edition = 1;
      for (let next; (next = await recall<T>(step, keyOf(edition))) !== undefined; edition++) kept = next;
      kept = (own(claimed, name) as T | undefined) ?? kept;
      const value =
        kept === undefined || (await isStale?.(kept))
          ? await once(step, 'memory', keyOf(edition), make)
          : kept;
      used[name] = value;
      return value;
    };
  }
}
