import { ValueError } from '../compiler/errors.ts';
import { describeBytes, limits } from '../schemas/limits.ts';
import type { ToolAnswer } from '../schemas/runs/answers.ts';
import type { Culprit } from '../schemas/runs/causes.ts';
import { phrase, PhrasedError, phraseOf, type Phrase } from '../schemas/phrase.ts';

/** The step cannot be done with its values. The message is for the run's owner. */
export class StepFailure extends PhrasedError {
  constructor(
    message: Phrase,
    public culprit?: Culprit,
  ) {
    super(message);
  }
}

/** A tool's call surely had no effect. That fails an action, and goes back to an agent's model. */
export class CallRefused extends StepFailure {}

export class ValueTooLarge extends StepFailure {
  constructor() {
    super(
      phrase(
        `A value of this step is larger than the limit of ${describeBytes(limits.valueBytes)}.`,
        `Ein Wert dieses Schritts ist größer als die erlaubten ${describeBytes(limits.valueBytes)}.`,
      ),
    );
  }
}

/** A stored plan is damaged, or has a format that this program does not know. The message says what to do. */
export class UnreadablePlan extends PhrasedError {}

/** Whether the error lies in the step's values, and not in Stellwerk or its servers. */
export function isStepsFault(error: unknown): error is PhrasedError {
  return error instanceof StepFailure || error instanceof ValueError;
}

/** The answer to a write that has succeeded, if its body cannot be kept. */
export function withoutBody(answer: ToolAnswer, cause: Error): ToolAnswer {
  return { ...answer, body: '', lost: phraseOf(cause) };
}
