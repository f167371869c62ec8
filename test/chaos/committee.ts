import { setTimeout as sleep } from 'node:timers/promises';
import type { Pending } from '../../schemas/runs/waits.ts';
import type { Client } from '../support/client.ts';
import { signUp, tokenOf } from '../teams/people.ts';
import type { Findings } from './findings.ts';
import { jobNameIn, type Job } from './jobs.ts';
import type { Entry } from './ledger.ts';
import { PatientClient } from './patient-client.ts';
import { fourEyes } from './workflows.ts';

const inboxPauseMs = 600;
const editedAmountFrom = 10_000;

type Approval = Extract<Pending, { type: 'approval' }>;

/** The two people who decide the jobs that need four eyes. */
export class Committee {
  /** For each job's values, who has sent an approval of them. */
  private readonly sent = new Map<string, Set<PatientClient>>();
  private readonly acknowledged = new Set<string>();

  private constructor(
    private readonly first: PatientClient,
    private readonly second: PatientClient,
    private readonly jobs: Map<string, Job>,
    private readonly findings: Findings,
  ) {}

  static async invite(admin: Client, jobs: Map<string, Job>, findings: Findings): Promise<Committee> {
    const join = async (email: string) => {
      const { url } = await admin.ok('POST', '/invitations', { email, role: 'user' });
      return signUp(admin.url, email, tokenOf(url));
    };
    const [purchasing, finance] = [await join(fourEyes.approvers[0]!), await join(fourEyes.approvers[1]!)];
    const deputy = await join('controlling@example.com');
    await finance.ok('PUT', '/me/absence', { until: '2099-01-01', deputy: deputy.email });
    return new Committee(
      new PatientClient(purchasing, findings),
      new PatientClient(deputy, findings),
      jobs,
      findings,
    );
  }

  async work(until: AbortSignal): Promise<void> {
    while (!until.aborted) {
      for (const voter of [this.first, this.second]) {
        const items = await voter.list<Approval>('/inbox');
        await Promise.all(items.map((item) => this.vote(voter, item)));
        // A write on the first vote alone has this long to show itself.
        await sleep(inboxPauseMs);
      }
    }
  }

  private async vote(voter: PatientClient, item: Approval): Promise<void> {
    const { findings } = this;
    const job = this.jobs.get(jobNameIn(JSON.stringify(item.input)) ?? '')!;
    const isSecond = voter === this.second;
    const ticket = `The ${isSecond ? 'second' : 'first'} vote on ${item.id} of ${job.name}`;
    if (this.acknowledged.has(ticket))
      findings.violate('no acknowledged decision lost', `${ticket} is asked for again`);
    if (isSecond && item.approvedBy.length === 0) return;

    job.wasAsked = true;
    const decision = isSecond ? job.decision : 'approve';
    const input = decision === 'edit' ? { amount: editedAmountFrom + job.amount } : undefined;
    if (decision !== 'reject')
      this.noteApproval(job, voter, { ...(item.input as unknown as Entry), ...input });
    const body = { decision: decision === 'reject' ? decision : 'approve', input };
    const reply = await voter.insist('POST', `/approvals/${item.id}`, body);
    const mayBeClosed = reply.wasRepeated || job.cancelAfterMs !== undefined;
    if (reply.status !== 200 && !(reply.status === 409 && mayBeClosed))
      return voter.unexpected(ticket, reply);
    this.acknowledged.add(ticket);
    if (reply.status === 200) findings.count('Decisions', 'vote');
  }

  /** The judge allows the write only from the moment at which both have sent an approval of the same values. */
  private noteApproval(job: Job, voter: PatientClient, values: Entry): void {
    const key = `${values.ref} ${values.amount}`;
    const voters = (this.sent.get(key) ?? new Set<PatientClient>()).add(voter);
    this.sent.set(key, voters);
    if (voters.size === 2) job.approved ??= { ...values, at: Date.now() };
  }
}
