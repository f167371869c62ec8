import { checkShape } from '../schemas/check.ts';
import { describeProblems, type Problem, type RefusalCode } from '../schemas/problems.ts';
import type { Interruption } from '../schemas/runs/waits.ts';
import type { z } from 'zod';
import { de, en, phrase, PhrasedError, type Phrase } from '../schemas/phrase.ts';

export { isOutage } from '../store/database.ts';

type RefusalKind =
  | 'unauthenticated'
  | 'forbidden'
  | 'not_found'
  | 'conflict'
  | 'too_large'
  | 'too_many'
  | 'unsupported'
  | 'model_failed'
  | 'malformed'
  | 'invalid';

/** A request that cannot be granted. The message is for the caller. */
export class Refusal extends PhrasedError {
  code?: RefusalCode;

  constructor(
    readonly kind: RefusalKind,
    message: Phrase,
    readonly problems?: Problem[],
  ) {
    super(message);
  }

  coded(code: RefusalCode): this {
    this.code = code;
    return this;
  }
}

export class TooMany extends Refusal {
  constructor(
    message: Phrase,
    readonly retryAfterSeconds: number,
  ) {
    super('too_many', message);
  }
}

export function invalid(problems: Problem[]): Refusal {
  const first = describeProblems(problems.slice(0, 1));
  const more = problems.length - 1;
  const detail =
    more > 0 ? phrase(`${en(first)} (and ${more} more)`, `${de(first)} (und ${more} mehr)`) : first;
  return new Refusal('invalid', detail, problems);
}

/** @param what Such as `run "x"`, and in German with its article, as `Der Lauf „x“`. */
export function notFound(what: Phrase): Refusal {
  const message = phrase(
    `There is no ${en(what)} that you may see.`,
    `${de(what)} existiert nicht oder ist für Sie nicht sichtbar.`,
  );
  return new Refusal('not_found', message).coded('not_visible');
}

export function parseOrRefuse<S extends z.ZodType>(schema: S, value: unknown): z.output<S> {
  const checked = checkShape(schema, value);
  if (!checked.ok) throw invalid(checked.problems);
  return checked.value;
}

/** A run's call may not be made at present. The port that was asked for the call turns this into an interruption. */
export class NotAllowed extends PhrasedError {
  constructor(readonly interruption: Interruption) {
    super(interruption.message);
  }
}
