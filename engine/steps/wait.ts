import type { ActiveStep } from '../active-step.ts';
import type { StepResult } from '../results.ts';
import { awaitEvent } from '../sent-events/awaiting.ts';
import { endOfWait } from '../waits/end-of-wait.ts';

/** The time counts from the step's start, so a restart neither shortens nor prolongs the wait. */
export async function runWait(step: ActiveStep): Promise<StepResult> {
  const { event, next } = step.as('wait');
  if (event !== undefined) return awaitEvent(step, event);
  const { current } = step.run;
  const until = current.until ?? (await endOfWait(step, current.startedAt));
  return until > step.now() ? { type: 'wait', on: 'time', until } : { type: 'done', next, until };
}
