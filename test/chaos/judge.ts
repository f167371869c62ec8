import type { Conversation } from '../../schemas/chat/conversations.ts';
import type { Run } from '../../schemas/runs/run.ts';
import type { Findings } from './findings.ts';
import { groupBy } from './group-by.ts';
import { dueChildren, dueStatus, dueWrites, isRow, jobNameIn, type Job } from './jobs.ts';
import type { Effect, Ledger } from './ledger.ts';
import type { Strike } from './saboteur.ts';
import { isScheduled } from './schedules.ts';
import { judgeUndo } from './undo.ts';
import { concurrency, writingBranches } from './workflows.ts';

export interface Evidence {
  jobs: Job[];
  /** What the product says. It is checked against the clerk's notes and the service, and vouches for no write. */
  runs: Run[];
  conversations: Conversation[];
  replies: Run[];
  /** The service's entries, and the rows that `records.add` made. */
  effects: Effect[];
  requests: Ledger['requests'];
  strikes: Strike[];
}

const oneRunEach = 'one run for each start, delivery, message and time';

/** Checks the promises for every job. The runs of schedules belong to no job, and are judged in `schedules.ts`. */
export function judgeJobs(evidence: Evidence, findings: Findings): void {
  const { jobs, runs, conversations, replies, effects, requests } = evidence;
  const runsByJob = groupBy([...runs, ...replies], ({ input }) => jobNameIn(JSON.stringify(input)));
  const effectsByJob = groupBy(
    effects.filter(({ ref }) => !isScheduled(ref)),
    ({ ref }) => jobNameIn(ref),
  );
  const requestsByJob = groupBy(requests, ({ ref }) => jobNameIn(ref));
  for (const job of jobs) {
    const written = effectsByJob.get(job.name) ?? [];
    effectsByJob.delete(job.name);
    judgeWrites(job, written, findings);
    judgeJoin(job, written, findings);
    judgeCancel(job, requestsByJob.get(job.name) ?? [], written, findings);
    const ofJob = runsByJob.get(job.name) ?? [];
    const started = ofJob.filter(({ parent }) => parent === null);
    const children = ofJob.filter(({ parent }) => parent !== null);
    judgeRepeats(
      job,
      started,
      conversations.find(({ id }) => id === job.conversation),
      findings,
    );
    judgeRun(job, started, written, findings);
    judgeChildren(job, children, findings);
    if (job.shape === 'undo') judgeUndo(job, started[0], written, findings);
  }
  for (const stray of [...effectsByJob.values()].flat()) {
    findings.violate(
      'no write without approval, or with other values',
      `no job has ${JSON.stringify(stray)}`,
    );
  }
  judgeNumbers(runs, findings);
}

/** A start, a delivery or a message that was sent again must lead to the same run. */
function judgeRepeats(job: Job, runs: Run[], chat: Conversation | undefined, findings: Findings): void {
  const { name, deliveries } = job;
  if (runs.length > 1) findings.violate(oneRunEach, `${name} was started ${runs.length} times`);
  if (new Set(deliveries).size > 1) findings.violate(oneRunEach, `${name} was answered with ${deliveries}`);
  const messages = chat?.messages.filter(({ role }) => role === 'user');
  if (messages && messages.length > 1)
    findings.violate(oneRunEach, `${name} has ${messages.length} messages`);
}

function judgeWrites(job: Job, written: Effect[], findings: Findings): void {
  const forbid = (detail: string) =>
    findings.violate('no write without approval, or with other values', detail);
  for (const [ref, copies] of groupBy(written, (effect) => effect.ref)) {
    if (copies.length > 1) findings.violate('no write twice', `${ref} was written ${copies.length} times`);
  }
  for (const { ref, amount, at } of written) {
    const due = dueWrites(job).find((write) => write.ref === ref);
    const approved = job.approved?.ref === ref && job.approved.at <= at ? job.approved : undefined;
    const allowed = due && (due.amount ?? approved?.amount);
    if (allowed === undefined) forbid(`${ref} was written, and nobody had allowed it`);
    else if (amount !== allowed) forbid(`${ref} was written with ${amount} instead of ${allowed}`);
  }
}

/** The write after a join must reach the service after those of all branches. */
function judgeJoin(job: Job, written: Effect[], findings: Findings): void {
  const joined = written.find(({ ref }) => ref === `${job.name}/joined`);
  if (!joined) return;
  for (const { ref } of dueWrites(job)) {
    if (!written.some((effect) => effect.ref === ref && effect.at <= joined.at))
      findings.violate('no step before all branches have ended', `${joined.ref} came before ${ref}`);
  }
}

/** Only what was claimed before the cancel can arrive after it: one write, or one for each item or branch at work. */
function judgeCancel(job: Job, requests: Evidence['requests'], written: Effect[], findings: Findings): void {
  const late = [...requests, ...written.filter(({ ref }) => isRow(ref))].filter(
    ({ at }) => at > (job.cancelledAt ?? Infinity),
  );
  // An item that has been tried before may have waited since. It then goes on without a place of `concurrency`.
  const isTriedAgain = (ref: string) =>
    job.shape === 'call' && requests.some((request) => request.ref === ref && !late.includes(request));
  const begun = new Set(late.map(({ ref }) => ref).filter((ref) => !isTriedAgain(ref)));
  const atOnce: Partial<Record<Job['shape'], number>> = { call: concurrency, parallel: writingBranches };
  if (begun.size <= (atOnce[job.shape] ?? 1)) return;
  findings.violate(
    'cancelled stays cancelled',
    `${late.map(({ ref }) => ref).join(', ')} came after the cancel`,
  );
}

function judgeRun(job: Job, runs: Run[], written: Effect[], findings: Findings): void {
  const { name, acknowledged } = job;
  const run = runs.find(
    ({ id, number }) => id === acknowledged?.id && number === (acknowledged.number ?? number),
  );
  if (!run)
    return findings.violate(
      'no acknowledged run lost',
      `${name} is missing: ${JSON.stringify(acknowledged)}`,
    );

  const status = dueStatus(job);
  if (run.status !== status) {
    const cause = JSON.stringify(run.error ?? run.interruption ?? run.steps.at(-1));
    return findings.violate(
      status === 'cancelled' ? 'cancelled stays cancelled' : 'no run stuck or wrongly ended',
      `${name} (${run.id}) is ${run.status} instead of ${status}: ${cause}`,
    );
  }
  if (status === 'cancelled') return;

  const receipts = dueWrites(job).flatMap(({ ref }) => {
    const effect = written.find((candidate) => candidate.ref === ref);
    if (!effect) findings.violate('every finished run has all its writes', `${ref} is missing`);
    return effect && !isRow(ref) ? [effect.receipt] : [];
  });
  const output = ['Receipts:', ...receipts].join(' ');
  const given = job.shape === 'chat' ? (run.output as { text: string } | null)?.text : run.output;
  if (status === 'completed' && given !== output) {
    findings.violate('no run stuck or wrongly ended', `${name} gave "${given}" instead of "${output}"`);
  }
}

function judgeChildren(job: Job, children: Run[], findings: Findings): void {
  const due = dueChildren(job);
  if (children.length > due)
    findings.violate('no write twice', `${job.name} has ${children.length} children instead of ${due}`);
  for (const { id, status } of children.filter(
    (child) => child.endedAt === null || child.status === 'failed',
  )) {
    findings.violate('no run stuck or wrongly ended', `${job.name}'s child ${id} is ${status}`);
  }
}

function judgeNumbers(runs: Run[], findings: Findings): void {
  for (const [workflow, ofWorkflow] of groupBy(runs, (run) => run.workflow)) {
    const numbers = ofWorkflow.map(({ number }) => number).sort((a, b) => a - b);
    const gap = numbers.findIndex((number, index) => number !== index + 1);
    if (gap >= 0)
      findings.violate('run numbers without gaps', `${workflow} has ${numbers[gap]} for ${gap + 1}`);
  }
}
