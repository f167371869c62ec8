import { namesUsedBy } from '../compiler/templates/references.ts';
import { readInstant } from '../compiler/values/dates.ts';
import { markAncestorsRunning } from '../domain/children/parents.ts';
import { Paused, StepFailure, type ActiveStep } from '../domain/runs/active-step.ts';
import { finishStep } from '../domain/runs/advance.ts';
import { checkLater } from '../domain/runs/follow-up.ts';
import { limits } from '../schemas/limits.ts';
import type { Move } from '../schemas/runs/execution.ts';

/** The time counts from the step's start, so a restart neither shortens nor prolongs the wait. */
export async function runWait(step: ActiveStep): Promise<Move> {
  const { current } = step.run;
  const until = current.until ?? (await endOf(step));
  const timeoutMs = until.getTime() - Date.now();
  if (timeoutMs <= 0) return wake(step);
  const idle = step.run.parent && ({ idle: 'sleeping' } as const);
  await step.change({ current: { ...current, until }, checkAt: checkLater(until), ...idle });
  throw new Paused({ type: 'wait', id: 'time', on: 'time', forPerson: false, timeoutMs });
}

async function wake(step: ActiveStep): Promise<Move> {
  if (step.run.idle) {
    await step.change({ idle: null });
    await markAncestorsRunning(step.run);
  }
  return finishStep(step, { next: step.as('wait').next });
}

export async function endOf(step: ActiveStep): Promise<Date> {
  const { seconds = 0, until } = step.as('wait');
  const startedAt = step.run.current.startedAt.getTime();
  if (until === undefined) return new Date(startedAt + seconds * 1000);
  const scope = await step.scope(namesUsedBy(until));
  const instant = readInstant((await step.compute('render', until, scope)) ?? null, scope.timezone);
  if ('problem' in instant) throw new StepFailure(`"until" gives no time: ${instant.problem}.`);
  if (instant.value.toMillis() - startedAt > limits.waitStepSeconds * 1000) {
    const days = limits.waitStepSeconds / 86_400;
    throw new StepFailure(
      `"until" gives ${String(instant.value.toISODate())}, beyond the limit of ${days} days.`,
    );
  }
  return instant.value.toJSDate();
}
