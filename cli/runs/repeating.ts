import { Failure } from '../failure.ts';

/** For `catch` after `postOnce`: if the request may have arrived, says how to repeat it without a second effect. */
export function advisingRepeat(doubt: string) {
  return (error: unknown): never => {
    const key = error instanceof Failure && error.details.idempotencyKey;
    if (!key) throw error;
    throw new Failure(`${error.message} ${doubt} Repeat it with --idempotency-key ${key}.`);
  };
}
