import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Answer, Received, Service } from '../support/service.ts';

/** One writing tool for each way to settle an unknown outcome. */
export const recoveries = ['header', 'lookup', 'ask'] as const;
export type Recovery = (typeof recoveries)[number];

export interface Entry {
  /** The business key. Two entries with one `ref` are a write that happened twice. */
  ref: string;
  amount: number;
}

export interface Effect extends Entry {
  receipt: string;
  at: number;
}

const treatments = {
  answered: { stores: true, answer: undefined },
  'stored, reply dropped': { stores: true, answer: 'drop' },
  'stored, reply held': { stores: true, answer: 'hold' },
  'stored, 500': { stores: true, answer: { status: 500 } },
  'not stored, reply dropped': { stores: false, answer: 'drop' },
  'not stored, 503': { stores: false, answer: { status: 503 } },
  'not stored, 429': { stores: false, answer: { status: 429, headers: { 'retry-after': '1' } } },
} as const;
export type Treatment = keyof typeof treatments;

/** How the n-th request for a `ref` fares, counted from 1. */
type Conduct = (ref: string, count: number) => { treatment: Treatment; latencyMs: number };

/** The outside service. It knows only what reached it over HTTP, which makes it the witness of every write. */
export class Ledger {
  readonly requests: (Entry & { treatment: Treatment; at: number })[] = [];
  readonly effects: Effect[] = [];
  /** Writes whose sender still waits for the reply. */
  inFlight = 0;
  private readonly receiptsByKey = new Map<string, string>();

  constructor(
    private readonly service: Service,
    private readonly conduct: Conduct,
  ) {
    service.on('/entries', ({ query }) => ({
      body: { items: this.effectsOf(query.ref ?? '').map(({ receipt }) => ({ receipt })) },
    }));
    for (const recovery of recoveries) {
      service.on(`/entries/${recovery}`, (request, _count, response) => {
        this.inFlight++;
        void once(response, 'close').finally(() => this.inFlight--);
        return this.write(recovery, request);
      });
    }
  }

  /** The integration's definition. A held reply outlasts any timeout. */
  integration(timeoutSeconds: number): object {
    const post = (recovery: Recovery) => ({ method: 'POST', path: `/entries/${recovery}`, timeoutSeconds });
    const lookup = { tool: 'find', input: { ref: '{{ input.ref }}' }, found: '{{ result.items | first }}' };
    return {
      baseUrl: this.service.url,
      tools: {
        find: { method: 'GET', path: '/entries', readOnly: true, timeoutSeconds },
        add_header: { ...post('header'), idempotencyHeader: 'Idempotency-Key' },
        add_lookup: { ...post('lookup'), lookup },
        add_ask: post('ask'),
      },
    };
  }

  effectsOf(ref: string): Effect[] {
    return this.effects.filter((effect) => effect.ref === ref);
  }

  private async write(recovery: Recovery, { json, headers }: Received): Promise<Answer> {
    const entry = json as unknown as Entry;
    const count = this.requests.filter(({ ref }) => ref === entry.ref).length + 1;
    const { treatment, latencyMs } = this.conduct(entry.ref, count);
    this.requests.push({ ...entry, treatment, at: Date.now() });
    const { stores, answer } = treatments[treatment];
    const key = recovery === 'header' ? (headers['idempotency-key'] as string | undefined) : undefined;
    // Stored before the wait, so that a sender who dies waiting leaves a write that nobody has recorded.
    const receipt = stores ? this.store(entry, key) : undefined;
    await sleep(latencyMs);
    return answer ?? { status: 201, body: { receipt } };
  }

  private store(entry: Entry, key: string | undefined): string {
    const earlier = key && this.receiptsByKey.get(key);
    if (earlier) return earlier;
    const receipt = `receipt-${this.effects.length + 1}`;
    this.effects.push({ ...entry, receipt, at: Date.now() });
    if (key) this.receiptsByKey.set(key, receipt);
    return receipt;
  }
}
