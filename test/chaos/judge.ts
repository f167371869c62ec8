import { hasEnded, type Run } from '../../schemas/runs/run.ts';
import type { Strike } from './faults.ts';
import type { Findings } from './findings.ts';
import { dueChildren, dueStatus, dueWrites, isRow, jobNameIn, type Job } from './jobs.ts';
import type { Effect, Ledger } from './ledger.ts';
import { concurrency } from './workflows.ts';

export interface Evidence {
  jobs: Job[];
  /** What the product says. It is checked against the clerk's notes and the service, and vouches for no write. */
  runs: Run[];
  /** The service's entries, and the rows that `records.add` made. */
  effects: Effect[];
  requests: Ledger['requests'];
  strikes: Strike[];
}

function groupBy<T>(items: T[], keyOf: (item: T) => string | undefined): Map<string | undefined, T[]> {
  const groups = new Map<string | undefined, T[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return groups;
}

export function judge({ jobs, runs, effects, requests, strikes }: Evidence, findings: Findings): void {
  const runsByJob = groupBy(runs, ({ input }) => String(input?.job));
  const effectsByJob = groupBy(effects, ({ ref }) => jobNameIn(ref));
  const requestsByJob = groupBy(requests, ({ ref }) => jobNameIn(ref));
  for (const job of jobs) {
    const written = effectsByJob.get(job.name) ?? [];
    effectsByJob.delete(job.name);
    judgeWrites(job, written, findings);
    judgeCancel(job, requestsByJob.get(job.name) ?? [], written, findings);
    const ofJob = runsByJob.get(job.name) ?? [];
    judgeRun(
      job,
      ofJob.filter(({ parent }) => parent === null),
      written,
      findings,
    );
    judgeChildren(
      job,
      ofJob.filter(({ parent }) => parent !== null),
      findings,
    );
  }
  for (const stray of [...effectsByJob.values()].flat()) {
    findings.violate(
      'no write without approval, or with other values',
      `no job has ${JSON.stringify(stray)}`,
    );
  }
  judgeNumbers(runs, findings);
  judgeOverlap(strikes, runs, findings);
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

/** Only what was claimed before the cancel can arrive after it: one write, or one for each item at work. */
function judgeCancel(job: Job, requests: Evidence['requests'], written: Effect[], findings: Findings): void {
  const late = [...requests, ...written.filter(({ ref }) => isRow(ref))].filter(
    ({ at }) => at > (job.cancelledAt ?? Infinity),
  );
  // An item that has been tried before may have waited since. It then goes on without a place of `concurrency`.
  const isTriedAgain = (ref: string) =>
    job.shape === 'call' && requests.some((request) => request.ref === ref && !late.includes(request));
  const begun = new Set(late.map(({ ref }) => ref).filter((ref) => !isTriedAgain(ref)));
  if (begun.size <= (job.shape === 'call' ? concurrency : 1)) return;
  findings.violate(
    'cancelled stays cancelled',
    `${late.map(({ ref }) => ref).join(', ')} came after the cancel`,
  );
}

function judgeRun(job: Job, runs: Run[], written: Effect[], findings: Findings): void {
  const { name, acknowledged } = job;
  const run = runs.find(({ id, number }) => id === acknowledged?.id && number === acknowledged.number);
  if (runs.length > 1) findings.violate('no write twice', `${name} was started ${runs.length} times`);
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
  if (status === 'completed' && run.output !== output) {
    findings.violate('no run stuck or wrongly ended', `${name} gave "${run.output}" instead of "${output}"`);
  }
}

function judgeChildren(job: Job, children: Run[], findings: Findings): void {
  const due = dueChildren(job);
  if (children.length > due)
    findings.violate('no write twice', `${job.name} has ${children.length} children instead of ${due}`);
  for (const { id, status } of children.filter(
    (child) => !hasEnded(child.status) || child.status === 'failed',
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

/** Faults that strike an idle system prove nothing. */
function judgeOverlap(strikes: Strike[], runs: Run[], findings: Findings): void {
  for (const [index, { at }] of strikes.entries()) {
    const wasOpen = ({ createdAt, endedAt }: Run) =>
      Date.parse(createdAt) <= at && (endedAt === null || Date.parse(endedAt) > at);
    if (!runs.some(wasOpen))
      findings.violate('faults overlap with work', `fault ${index + 1} met no open run`);
  }
  const midWrite = strikes.filter(({ writesInFlight }) => writesInFlight > 0).length;
  if (midWrite < strikes.length / 2) {
    findings.violate(
      'faults overlap with work',
      `only ${midWrite} of ${strikes.length} met a write in flight`,
    );
  }
}
