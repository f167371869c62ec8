import { eventually } from '../../test/support/eventually.ts';
import type { Answer, Received, Service } from '../../test/support/service.ts';

interface Order {
  job: string;
  /** Tells the orders of one job apart. */
  item?: unknown;
  key?: string;
  at: number;
}

/** The outside service, and the witness of every write. */
export class Erp {
  private readonly calls: { job: string; isWrite: boolean; at: number }[] = [];
  private readonly orders: Order[] = [];
  private readonly mishaps = new Map<string, { answer: Answer; after?: Promise<void> }>();

  constructor(readonly service: Service) {
    service.on('/orders', (request) => this.write(request));
    service.on('/find', ({ query: { job = '' } }) => {
      this.calls.push({ job, isWrite: false, at: Date.now() });
      return { body: { items: this.ordersOf(job) } };
    });
    service.on('/stock', ({ query: { job = '' } }) => {
      const isFirst = this.callsOf(job).every(({ isWrite }) => isWrite);
      this.calls.push({ job, isWrite: false, at: Date.now() });
      return isFirst ? 'hold' : { body: { count: 3 } };
    });
  }

  get integration(): object {
    const order = { method: 'POST', path: '/orders' };
    const lookup = { tool: 'find', input: { job: '{{ input.job }}' }, found: '{{ result.items | first }}' };
    return {
      baseUrl: this.service.url,
      auth: { type: 'bearer', token: 'a-secret' },
      tools: {
        order,
        order_with_key: { ...order, idempotencyHeader: 'Idempotency-Key' },
        order_with_lookup: { ...order, lookup },
        // Its timeout makes it a regular activity, after which a run cannot go on without Temporal.
        order_slowly: { ...order, timeoutSeconds: 60 },
        find: { method: 'GET', path: '/find', readOnly: true },
        // A job's first request to it is never answered.
        stock: { method: 'GET', path: '/stock', readOnly: true },
      },
    };
  }

  /** Sets the answer to the job's next write. The order is stored unless that answer is a refusal. */
  answerNext(job: string, answer: Answer): void {
    this.mishaps.set(job, { answer });
  }

  /** The same, but the answer waits until the function that this gives is called. */
  answerNextLater(job: string, answer: Answer): () => void {
    let release: () => void;
    this.mishaps.set(job, { answer, after: new Promise((resolve) => (release = resolve)) });
    return () => release();
  }

  async awaitCalls(job: string, count = 1): Promise<void> {
    await eventually(`call ${count} to the service`, () => this.callsOf(job).length >= count);
  }

  callsOf(job: string) {
    return this.calls.filter((call) => call.job === job);
  }

  ordersOf(job: string): Order[] {
    return this.orders.filter((order) => order.job === job);
  }

  private async write({ json, headers }: Received): Promise<Answer> {
    const job = String(json?.job);
    this.calls.push({ job, isWrite: true, at: Date.now() });
    const { answer = {}, after } = this.mishaps.get(job) ?? {};
    this.mishaps.delete(job);
    const key = headers['idempotency-key']?.toString();
    const isRefused = typeof answer === 'object' && (answer.status ?? 200) >= 400;
    const isRepeat = key !== undefined && this.orders.some((order) => order.key === key);
    if (!isRefused && !isRepeat) this.orders.push({ job, item: json?.item, key, at: Date.now() });
    await after;
    return answer;
  }
}
