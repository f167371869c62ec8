import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import type { ActiveStep } from '../active-step.ts';
import { StepFailure } from '../failures.ts';
import { interrupt, type Interrupt } from '../results.ts';

export interface Setback {
  /** An `error` is the other side's own failure. It may come with every try, so it gets only a few. */
  reason: 'overloaded' | 'timeout' | 'error';
  message: Phrase;
  retryAfterMs?: number;
  /** The HTTP status of the answer, if there was one. */
  status?: number;
}

const firstDelayMs = 1000;
const longestDelayMs = 5 * 60_000;
const longestRetryAfterMs = 24 * 3600_000;
const triesAfterError = 3;

/** Pauses the run before `call` is tried again. When patience runs out, a person is asked. */
export function backOff(
  step: ActiveStep,
  call: string,
  setback: Setback,
  patienceMs = step.ports.worker.patienceMs,
): Interrupt {
  const { message, retryAfterMs = 0 } = setback;
  const culprit = { answered: setback.status };
  const now = step.now();
  const { count, since } = step.run.setbacks?.call === call ? step.run.setbacks : { count: 0, since: now };
  if (setback.reason === 'error' && count >= triesAfterError) throw new StepFailure(message, culprit);
  const reason = setback.reason === 'timeout' ? 'timeout' : 'overloaded';
  if (now.getTime() - since.getTime() >= patienceMs || retryAfterMs > longestRetryAfterMs) {
    return {
      ...interrupt(
        {
          reason,
          message: phrase(
            `${en(message)} Stellwerk has stopped trying.`,
            `${de(message)} Stellwerk versucht es nicht weiter.`,
          ),
        },
        culprit,
      ),
      setbacks: null,
    };
  }
  // The jitter keeps runs that failed together from coming back together.
  const jitter = 1 + step.ports.chance.random() / 4;
  const delayMs = Math.min(firstDelayMs * 2 ** count, longestDelayMs) * jitter;
  const resumesAt = new Date(now.getTime() + Math.max(delayMs, retryAfterMs)).toISOString();
  return {
    ...interrupt({ reason, message, resumesAt }, culprit),
    setbacks: { call, count: count + 1, since },
  };
}
