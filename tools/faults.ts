import type { ToolFaultKind } from '../schemas/runs/faults.ts';
import { PhrasedError, type Phrase } from '../schemas/phrase.ts';

export class ToolFault extends PhrasedError {
  /** The HTTP status of the answer, if there was one. */
  status?: number;

  constructor(
    readonly kind: ToolFaultKind,
    message: Phrase,
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

/** The write took effect, but what the service answered cannot be used. */
export class AnswerLost extends PhrasedError {}
