import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '../../schemas/paging.ts';
import type { Run } from '../../schemas/runs/run.ts';
import { eventually } from '../../test/support/eventually.ts';
import { inFlight, median, millisecondsOf, quantile, rounded, send } from './load.ts';
import { newJob, type Stage } from './stage.ts';

const fewRuns = 100;
const samples = 50;
const warmUpRuns = 300;
const pauseMs = 100;
const settleMs = 5000;
const patienceMs = 15 * 60_000;

const workflow = {
  trigger: { type: 'form', fields: { job: { type: 'text' }, invoice: { type: 'text' } } },
  steps: [
    { id: 'paid', kind: 'wait', event: 'payment', key: '{{ invoice }}', seconds: 14 * 86_400, next: 'write' },
    {
      id: 'write',
      kind: 'action',
      tool: 'sink.write',
      input: { run: '{{ job }}', step: 1 },
      approval: false,
    },
  ],
};

/** Runs that wait for an event. Each is started through the API, and has its own execution and timer in Temporal. */
class WaitingRuns {
  /** The invoice that each run's job waits for. Oldest first. */
  private readonly invoices = new Map<string, string>();

  constructor(
    private readonly stage: Stage,
    private readonly key: string,
  ) {}

  /** Starts more runs, and gives their jobs. They all wait for `invoice` if that is given, and else each for its own. */
  async add(count: number, invoice?: string): Promise<string[]> {
    const jobs: string[] = [];
    await inFlight(
      16,
      (begun) => begun < count,
      () => {
        const job = newJob();
        jobs.push(job);
        this.invoices.set(job, invoice ?? job);
        return this.post(`workflows/${this.key}/runs`, { input: { job, invoice: invoice ?? job } });
      },
    );
    const deadline = Date.now() + patienceMs;
    while ((await this.countWaiting()) < this.invoices.size) {
      if (Date.now() > deadline) throw new Error(`${count} runs have not begun to wait.`);
      await sleep(1000);
    }
    return jobs;
  }

  /** Gives the time of the request, and that until the last of these runs has written. */
  async pay(invoice: string, jobs = [invoice]): Promise<{ requestMs: number; writeMs: number }> {
    const { sink } = this.stage;
    const from = performance.now();
    const requestMs = await millisecondsOf(() => this.post('events', { name: 'payment', key: invoice }));
    await eventually('the writes', () => jobs.every((job) => sink.writeOf(job, 1)), patienceMs);
    // The runs end meanwhile, so that they take no time from the next.
    await sleep(pauseMs);
    const writes = jobs.flatMap((job) => sink.writeOf(job, 1) ?? []);
    if (writes.some(({ count }) => count !== 1)) throw new Error(`A run for ${invoice} wrote twice.`);
    for (const job of jobs) this.invoices.delete(job);
    return { requestMs, writeMs: Math.max(...writes.map(({ at }) => at)) - from };
  }

  /** Pays runs of every age, one at a time. At least `count` others wait during each. */
  async measure(count: number): Promise<number[]> {
    await this.add(count + samples - this.invoices.size);
    await sleep(settleMs);
    const single = [...this.invoices].filter(([job, invoice]) => job === invoice).map(([job]) => job);
    const step = single.length / samples;
    const chosen = Array.from({ length: samples }, (_, index) => single[Math.floor(index * step)] ?? '');
    const times = [];
    for (const job of chosen) times.push((await this.pay(job)).writeMs);
    return times;
  }

  private post(path: string, body: object): Promise<string> {
    const { url, key } = this.stage.api;
    return send(`${url}/api/v1/${path}`, body, key);
  }

  private async countWaiting(): Promise<number> {
    const list = (query: string) =>
      this.stage.api.ok('GET', `/runs?workflow=${this.key}&${query}`) as Promise<Page<Run>>;
    if ((await list('status=queued&limit=1')).items.length > 0) return 0;
    let count = 0;
    for (let cursor: string | null = ''; cursor !== null;) {
      const page = await list(`status=running&limit=200${cursor && `&cursor=${cursor}`}`);
      count += page.items.filter(({ steps }) => steps[0]?.event).length;
      cursor = page.next;
    }
    return count;
  }
}

/** From sending an event to its run's write, among few and among many runs that wait. Then one event for a crowd. */
export async function eventToWrite(stage: Stage) {
  const many = stage.options.waiting;
  const runs = new WaitingRuns(stage, await stage.api.deploy(workflow));
  // Cold code would slow down the small case, and so flatter the ratio.
  const warmUp = await runs.add(warmUpRuns);
  await inFlight(
    8,
    () => warmUp.length > 0,
    () => runs.pay(warmUp.pop() ?? ''),
  );

  const amongFew = await runs.measure(fewRuns);
  // A tenth of the many wait for the same invoice, which spares starting further runs for the last row.
  const invoice = newJob();
  const crowd = await runs.add(Math.ceil(many / 10), invoice);
  const amongMany = await runs.measure(many);
  const row = (waiting: number, times: number[]) => ({
    'runs waiting': waiting,
    'woken by each event': 1,
    'to the last write (ms)': median(times),
    'p95 (ms)': quantile(times, 0.95),
    ratio: rounded(median(times) / median(amongFew), 2),
  });

  const { requestMs, writeMs } = await runs.pay(invoice, crowd);
  return [
    row(fewRuns, amongFew),
    row(many, amongMany),
    {
      'runs waiting': many,
      'woken by each event': crowd.length,
      'to the last write (ms)': rounded(writeMs),
      'request (ms)': rounded(requestMs),
    },
  ];
}
