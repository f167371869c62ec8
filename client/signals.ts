import type { Client } from '@temporalio/client';
import type { AnswerRequest, DecisionRequest } from '../schemas/runs/requests.ts';
import { signalToken, type SigningKey } from './signal-tokens.ts';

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

/** Decides straight through Temporal. Each signal carries a token, which proves its sender. */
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

  /** Acts as the key's member, and returns once Temporal has the signal. A refusal is in the run's journal. */
  async decide({ id, run }: Wait, decision: DecisionRequest, key: SigningKey): Promise<void> {
    const token = await signalToken({ ...decision, id }, key);
    await this.#temporal.workflow.getHandle(run).signal('approval', { id, token });
  }

  async answer({ id, run }: Wait, answer: AnswerRequest, key: SigningKey): Promise<void> {
    const token = await signalToken({ ...answer, id }, key);
    await this.#temporal.workflow.getHandle(run).signal('answer', { id, token });
  }

  close(): Promise<void> {
    return this.#temporal.connection.close();
  }
}
