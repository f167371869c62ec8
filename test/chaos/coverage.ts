import type { Run } from '../../schemas/runs/run.ts';
import { kindOf, type FaultPlan } from './fault-plan.ts';
import type { Findings } from './findings.ts';
import { jobNameIn } from './jobs.ts';
import type { Evidence } from './judge.ts';
import { shapes } from './workflows.ts';

/** A chaos run proves nothing about a kind of job that never wrote, or a kind of fault that never struck. */
export function judgeCoverage(evidence: Evidence, plan: FaultPlan, findings: Findings): void {
  const { jobs, effects, strikes } = evidence;
  const miss = (detail: string) => findings.violate('every kind of job and fault happened', detail);
  const written = new Set(effects.map(({ ref }) => jobNameIn(ref)));
  const writers = jobs.filter(({ name }) => written.has(name));
  for (const shape of shapes) if (!writers.some((job) => job.shape === shape)) miss(`no ${shape} job wrote`);
  if (!writers.some(({ deliveries = [] }) => deliveries.length > 1)) miss('no webhook was delivered again');
  if (!writers.some(({ shape, wasAsked }) => shape === 'chat' && wasAsked))
    miss('no chat asked for approval');
  for (const kind of plan.dueKinds) if (!strikes.map(kindOf).includes(kind)) miss(`there was no ${kind}`);
  judgeOverlap({ ...evidence, strikes: strikes.slice(0, plan.withJobs.length) }, findings);
}

/** Faults that strike an idle system prove nothing. */
function judgeOverlap({ strikes, runs, replies }: Evidence, findings: Findings): void {
  for (const [index, { at, overlaps }] of strikes.entries()) {
    const wasOpen = ({ createdAt, endedAt }: Run) =>
      Date.parse(createdAt) <= at && (endedAt === null || Date.parse(endedAt) > at);
    // The fault before an overlapping one may have kept all new jobs out.
    if (!overlaps && ![...runs, ...replies].some(wasOpen))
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
