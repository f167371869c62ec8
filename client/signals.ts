import type { Client } from '@temporalio/client';
import type { z } from 'zod';
import { AnswerSignal, ApprovalSignal } from '../schemas/runs/signals.ts';
import { wrongUsage } from './errors.ts';

export interface TemporalOptions {
  /** Such as `127.0.0.1:7233`. */
  address: string;
  /** `default` by default. */
  namespace?: string;
  apiKey?: string;
  tls?:
    | boolean
    | {
        serverNameOverride?: string;
        serverRootCACertificate?: Uint8Array;
        clientCertPair?: { crt: Uint8Array; key: Uint8Array };
      };
}

/** An item of a run's `pending` serves. Its `run` is the one that waits, which may be a child. */
export interface Wait {
  id: string;
  run: string;
}

/** Decides straight through Temporal, without a key. Whoever can reach it is trusted to name the decider. */
export class Signals {
  readonly #temporal: Client;

  private constructor(temporal: Client) {
    this.#temporal = temporal;
  }

  static async connect({ namespace, ...options }: TemporalOptions): Promise<Signals> {
    // Loaded only now, since it is many times larger than the rest of the client.
    const { Client, Connection } = await import('@temporalio/client');
    return new Signals(new Client({ connection: await Connection.connect(options), namespace }));
  }

  /** The ids that the run itself waits for. */
  pending(run: string): Promise<string[]> {
    return this.#temporal.workflow.getHandle(run).query('pending');
  }

  /** Returns once Temporal has the signal. If `by` may not decide, or it comes late, it changes nothing. */
  async decide({ id, run }: Wait, decision: Omit<z.input<typeof ApprovalSignal>, 'id'>): Promise<void> {
    await this.#temporal.workflow
      .getHandle(run)
      .signal('approval', checked(ApprovalSignal, { ...decision, id }));
  }

  async answer({ id, run }: Wait, answer: Omit<z.input<typeof AnswerSignal>, 'id'>): Promise<void> {
    await this.#temporal.workflow.getHandle(run).signal('answer', checked(AnswerSignal, { ...answer, id }));
  }

  close(): Promise<void> {
    return this.#temporal.connection.close();
  }
}

/** A run drops a malformed signal without a word, so it is refused here. */
function checked<S extends z.ZodType>(schema: S, payload: unknown): z.output<S> {
  const parsed = schema.safeParse(payload);
  if (!parsed.success) {
    const problems = parsed.error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`);
    throw wrongUsage(`The signal was not sent. ${problems.join('; ')}`);
  }
  if (holdsLongNumber(parsed.data))
    throw wrongUsage('A signal cannot carry a number above 2^53. Decide through the API instead.');
  return parsed.data;
}

function holdsLongNumber(value: unknown): boolean {
  if (typeof value === 'number') return !(Math.abs(value) <= Number.MAX_SAFE_INTEGER);
  if (typeof value === 'object' && value !== null) return Object.values(value).some(holdsLongNumber);
  return typeof value === 'bigint';
}
