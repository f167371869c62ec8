import { readInstant } from '../../compiler/values/dates.ts';
import { limits } from '../../schemas/limits.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import type { ActiveStep } from '../active-step.ts';
import { StepFailure } from '../failures.ts';

/** The time that the `seconds` or the `until` of a `wait` step give, if it begins to wait at `start`. */
export async function endOfWait(step: ActiveStep, start: Date): Promise<Date> {
  const { seconds = 0, until } = step.as('wait');
  if (until === undefined) return new Date(start.getTime() + seconds * 1000);
  const instant = readInstant((await step.render(until)) ?? null, step.plan.workflow.timezone);
  if ('problem' in instant)
    throw new StepFailure(
      phrase(
        `"until" gives no time: ${en(instant.problem)}.`,
        `„until“ ergibt keinen Zeitpunkt: ${de(instant.problem)}.`,
      ),
    );
  if (instant.value.toMillis() - start.getTime() > limits.waitStepSeconds * 1000) {
    const days = limits.waitStepSeconds / 86_400;
    throw new StepFailure(
      phrase(
        `"until" gives ${String(instant.value.toISODate())}, beyond the limit of ${days} days.`,
        `„until“ ergibt den ${instant.value.toFormat('d.M.yyyy')}, erlaubt sind höchstens ${days} Tage Wartezeit.`,
      ),
    );
  }
  return instant.value.toJSDate();
}
