import { setTimeout as sleep } from 'node:timers/promises';
import type { Dice } from './dice.ts';
import type { Findings } from './findings.ts';
import type { Job } from './jobs.ts';
import { dedupesByHeader } from './workflows.ts';

const longestPatienceMs = 2000;

/** A sender that hangs up early and delivers again, also twice at a time and after it was acknowledged. */
export class WebhookSender {
  constructor(
    private readonly urlOf: (job: Job) => string,
    private readonly dice: Dice,
    private readonly findings: Findings,
  ) {}

  /** Notes the run that each acknowledgement names. */
  async deliver(job: Job): Promise<void> {
    const dice = this.dice.about(job.name);
    const deliveries = await Promise.all([
      this.insist(job, dice.between(5, 50)),
      this.insist(job, dice.between(50, 500)),
    ]);
    await sleep(dice.between(0, 1500));
    deliveries.push(await this.insist(job, longestPatienceMs));
    job.deliveries = deliveries.filter((id) => id !== undefined);
  }

  private async insist(job: Job, firstPatienceMs: number): Promise<string | undefined> {
    for (let patienceMs = firstPatienceMs; ; patienceMs = Math.min(patienceMs * 2, longestPatienceMs)) {
      const reply = await this.post(job, patienceMs).catch(() => undefined);
      if (reply?.status === 202) return JSON.parse(reply.text).id;
      if (reply && reply.status !== 503) {
        const detail = `The delivery of ${job.name} was answered with ${reply.status}: ${reply.text}`;
        return void this.findings.violate('no crash and no unexpected answer', detail);
      }
      this.findings.count('Deliveries', reply ? 'answered with 503' : 'given up or cut off');
      await sleep(patienceMs / 4);
    }
  }

  private async post(job: Job, patienceMs: number) {
    const response = await fetch(this.urlOf(job), {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        ...(dedupesByHeader(job.recovery) && { 'idempotency-key': job.name }),
      },
      body: JSON.stringify({ job: job.name, amount: job.amount }),
      signal: AbortSignal.timeout(patienceMs),
    });
    return { status: response.status, text: await response.text() };
  }
}
