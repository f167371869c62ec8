import { kindOf } from './fault-plan.ts';
import { promises, type Findings } from './findings.ts';
import { isRow } from './jobs.ts';
import type { Evidence } from './judge.ts';
import { scheduled } from './workflows.ts';

const detailsPerPromise = 10;

export function countEvidence(
  { jobs, runs, replies, effects, requests, strikes }: Evidence,
  findings: Findings,
): void {
  for (const { status } of [...runs, ...replies]) findings.count('Runs', status);
  for (const { shape } of jobs) findings.count('Jobs', shape);
  for (const { workflow } of runs) if (scheduled.has(workflow)) findings.count('Jobs', 'schedule');
  for (const { deliveries } of jobs)
    if (deliveries) findings.count('Deliveries', 'acknowledged', deliveries.length);
  for (const strike of strikes) {
    const { writesInFlight, othersDown } = strike;
    findings.count('Faults', kindOf(strike));
    findings.count('Faults that met', 'a write in flight', Number(writesInFlight > 0));
    findings.count('Faults that met', 'another fault', Number(othersDown > 0));
  }
  for (const { ref } of effects) findings.count('Writes', isRow(ref) ? 'rows' : 'in the service');
  for (const { treatment } of requests) findings.count('Requests to write', treatment);
}

export function summaryOf({ tallies, violations }: Findings): string {
  const byName = <T>(map: Map<string, T>) => [...map].sort(([a], [b]) => a.localeCompare(b));
  const counts = byName(tallies).flatMap(([topic, tally]) => [
    topic,
    ...byName(tally).map(([kind, count]) => `${String(count).padStart(8)}  ${kind}`),
  ]);
  const verdicts = promises.flatMap((promise) => {
    const broken = violations.filter((violation) => violation.promise === promise);
    if (broken.length === 0) return `ok      ${promise}`;
    const details = broken.slice(0, detailsPerPromise).map(({ detail }) => `          ${detail}`);
    return [`BROKEN  ${promise}: ${broken.length}`, ...details];
  });
  return ['', ...counts, '', ...verdicts, ''].join('\n');
}
