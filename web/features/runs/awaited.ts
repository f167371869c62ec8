import type { StepView } from '../../../schemas/runs/run.ts';

/** What these visits wait for, if none of them is at work. The API calls that `running`, as no person is needed. */
export function awaitedBy(visits: StepView[]): 'event' | 'time' | undefined {
  // A `parallel` step stays open for as long as its branches do.
  const open = visits.filter(({ endedAt, branches }) => !endedAt && !branches);
  if (open.some(({ event, until, status }) => status === 'running' && !event && !until)) return undefined;
  if (open.some(({ event }) => event)) return 'event';
  return open.some(({ until }) => until) ? 'time' : undefined;
}
