import type { RequestListener } from 'node:http';
import type { Request } from 'express';
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import { hasEnded } from '../../schemas/runs/run.ts';
import type { ObservedCall, ObservedChange, Observer } from '../../store/observers.ts';
import { countDueRuns, countRunsWaitingForPeople } from '../../store/runs/counts.ts';

const quickSeconds = [0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 30, 120];
const longSeconds = [0.025, 0.1, 0.25, 1, 5, 30, 300, 3600, 86_400];

/** Every label takes its values from the code, never from users, so the number of series is bounded. */
export class Metrics implements Observer {
  readonly registry = new Registry();
  private readonly requests = this.histogram(
    'http_request',
    'Answered requests, long polls and streams among them.',
    ['method', 'route', 'status'],
    quickSeconds,
  );
  private readonly runs = this.histogram('run', 'Ended runs, from start to end.', ['status'], longSeconds);
  private readonly steps = this.histogram('step', 'Ended steps, with their waits.', ['status'], longSeconds);
  private readonly calls = this.histogram(
    'call',
    'Requests to tools and models.',
    ['kind', 'outcome'],
    quickSeconds,
  );
  private readonly waits = new Counter({
    name: 'stellwerk_waits_total',
    help: 'Approvals, questions and interruptions at which a run stopped.',
    labelNames: ['type'],
    registers: [this.registry],
  });

  constructor() {
    // The default of 10 ms would wake an idle process a hundred times a second.
    collectDefaultMetrics({ register: this.registry, eventLoopMonitoringPrecision: 100 });
    this.count('runs_waiting', 'Runs that wait for a person.', countRunsWaitingForPeople);
    this.count('runs_due', 'Runs that the relay has yet to check or that wait to be removed.', countDueRuns);
  }

  runChanged({ before, after, finished }: ObservedChange): void {
    const { status, waiting, createdAt } = after;
    for (const step of finished)
      this.steps.observe({ status: step.status }, (+step.endedAt - +step.startedAt) / 1000);
    if (waiting && waiting.id !== before.waiting?.id) this.waits.inc({ type: waiting.type });
    if (hasEnded(status) && !hasEnded(before.status) && !after.branch)
      this.runs.observe({ status }, secondsSince(createdAt));
  }

  callEnded({ kind, outcome, seconds }: ObservedCall): void {
    this.calls.observe({ kind, outcome }, seconds);
  }

  timed(app: RequestListener): RequestListener {
    return (request, response) => {
      const stop = this.requests.startTimer();
      response.once('finish', () => {
        // The pattern and not the path, which for a webhook is a secret.
        const route = ((request as Request).route as { path: unknown } | undefined)?.path;
        const known = typeof route === 'string' && { method: request.method, route };
        stop({ ...(known || { method: 'other', route: 'other' }), status: response.statusCode });
      });
      app(request, response);
    };
  }

  private histogram<Label extends string>(
    name: string,
    help: string,
    labelNames: Label[],
    buckets: number[],
  ) {
    const registers = [this.registry];
    return new Histogram({ name: `stellwerk_${name}_seconds`, help, labelNames, buckets, registers });
  }

  private count(name: string, help: string, read: () => Promise<number>): void {
    new Gauge({
      name: `stellwerk_${name}`,
      help,
      registers: [this.registry],
      async collect() {
        // The other metrics matter most while MongoDB is down.
        this.set(await read().catch(() => NaN));
      },
    });
  }
}

const secondsSince = (time: Date) => Math.max(Date.now() - time.getTime(), 0) / 1000;
