import { setTimeout as sleep } from 'node:timers/promises';
import type { Run } from '../../schemas/runs/run.ts';
import type { InboxItem, Pending } from '../../schemas/runs/waits.ts';
import type { Findings } from './findings.ts';
import { jobNameIn, type Job } from './jobs.ts';
import type { Entry, Ledger } from './ledger.ts';
import type { PatientClient } from './patient-client.ts';

interface Desk {
  api: PatientClient;
  jobs: Map<string, Job>;
  ledger: Ledger;
  findings: Findings;
  /** False while a frozen worker could still send a write that it has claimed. */
  areWorkersAwake(): boolean;
}

const inboxPauseMs = 400;
const editedAmountFrom = 10_000;

/** The person who works through the inbox: decides, answers, and looks in the service when asked. */
export class Clerk {
  private readonly settled = new Set<string>();
  /** The id under which each job's approval or question first came. */
  private readonly firstAsked = new Map<string, string>();

  constructor(private readonly desk: Desk) {}

  async work(until: AbortSignal): Promise<void> {
    while (!until.aborted) {
      const items = await this.desk.api.list<InboxItem>('/inbox');
      await Promise.all(items.map((item) => this.handle(item)));
      await sleep(inboxPauseMs);
    }
  }

  private async handle(item: InboxItem): Promise<void> {
    const { jobs, findings } = this.desk;
    const job = jobs.get(jobNameIn(JSON.stringify(item)) ?? '');
    if (this.settled.has(item.id)) {
      findings.violate('no acknowledged decision lost', `${job?.name}: ${item.id} is back in the inbox`);
    }
    if (item.type !== 'interruption' && job) return this.decide(job, item);
    if (item.type === 'interruption' && item.write) return this.settleUnknown(item);
    findings.violate('no run stuck or wrongly ended', `nothing explains ${JSON.stringify(item)}`);
  }

  private async decide(job: Job, item: Pending): Promise<void> {
    const { api, findings } = this.desk;
    job.wasAsked = true;
    const subject = `${job.name}'s ${item.type}`;
    if (!this.firstAsked.has(subject)) this.firstAsked.set(subject, item.id);
    if (this.firstAsked.get(subject) !== item.id) {
      findings.violate('no acknowledged decision lost', `${subject} was asked for again as ${item.id}`);
    }
    const answer =
      job.shape === 'ask' ? { fields: { amount: `${job.answer},00 €` } } : { answer: job.answer };
    const body = item.type === 'question' ? answer : this.decisionOn(job, item.input);
    const reply = await api.insist('POST', `/${item.type}s/${item.id}`, body);
    const mayBeClosed = reply.wasRepeated || job.cancelAfterMs !== undefined;
    if (reply.status !== 200 && !(reply.status === 409 && mayBeClosed)) return api.unexpected(subject, reply);
    this.settled.add(item.id);
    if (reply.status === 200) findings.count('Decisions', item.type === 'question' ? 'answer' : job.decision);
  }

  private decisionOn(job: Job, shown: object): object {
    if (job.decision === 'reject') return { decision: 'reject', comment: 'Not this one.' };
    const input = job.decision === 'edit' ? { amount: editedAmountFrom + job.amount } : undefined;
    job.approved ??= { ...(shown as Entry), ...input, at: Date.now() };
    return { decision: 'approve', input };
  }

  /** What is left open here is still in the inbox the next time. */
  private async settleUnknown(item: Extract<InboxItem, { type: 'interruption' }>): Promise<void> {
    const { api, ledger, findings } = this.desk;
    // A verdict is sent once, and only on a fresh look at what is in doubt.
    const run: Run | undefined = (await api.tryOnce('GET', `/runs/${item.run}`))?.body;
    if (JSON.stringify(run?.interruption?.write) !== JSON.stringify(item.write)) return;
    const [effect] = ledger.effectsOf(String(item.write?.input.ref));
    if (!effect && !this.desk.areWorkersAwake()) return;

    const verdict = effect
      ? { outcome: 'done', result: { receipt: effect.receipt } }
      : { outcome: 'not_done' };
    const reply = await api.tryOnce('POST', `/runs/${item.run}/resume`, {
      ...verdict,
      interruption: item.id,
    });
    if (!reply || reply.status === 409) return;
    if (reply.status !== 200) return api.unexpected(`The verdict on ${item.run}`, reply);
    this.settled.add(item.id);
    findings.count('Decisions', verdict.outcome);
  }
}
