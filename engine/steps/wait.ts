import { readInstant } from '../../compiler/values/dates.ts';
import { limits } from '../../schemas/limits.ts';
import type { ActiveStep } from '../active-step.ts';
import { StepFailure } from '../failures.ts';
import type { Done, Wait } from '../results.ts';

/** The time counts from the step's start, so a restart neither shortens nor prolongs the wait. */
export async function runWait(step: ActiveStep): Promise<Done | Wait> {
  const until = step.run.current.until ?? (await endOf(step));
  return until > step.now()
    ? { type: 'wait', on: 'time', until }
    : { type: 'done', next: step.as('wait').next, until };
}

async function endOf(step: ActiveStep): Promise<Date> {
  const { seconds = 0, until } = step.as('wait');
  const startedAt = step.run.current.startedAt.getTime();
  if (until === undefined) return new Date(startedAt + seconds * 1000);
  const instant = readInstant((await step.render(until)) ?? null, step.plan.workflow.timezone);
  if ('problem' in instant) throw new StepFailure(`"until" gives no time: ${instant.problem}.`);
  if (instant.value.toMillis() - startedAt > limits.waitStepSeconds * 1000) {
    const days = limits.waitStepSeconds / 86_400;
    throw new StepFailure(
      `"until" gives ${String(instant.value.toISODate())}, beyond the limit of ${days} days.`,
    );
  }
  return instant.value.toJSDate();
}
