import type { ToolFaultKind } from '../schemas/runs/faults.ts';
import { en, joinPhrases, PhrasedError, type Phrase } from '../schemas/phrase.ts';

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

/** Changes what an error says in both languages. Its class and all else stay. */
export function reword(error: PhrasedError, words: Phrase): void {
  Object.assign(error, { phrase: words, message: en(words) });
}

export function withRemedy(cause: Phrase, remedy: Phrase | undefined): Phrase {
  return remedy === undefined ? cause : joinPhrases([cause, remedy], '. ');
}
