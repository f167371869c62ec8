import type { z } from 'zod';
import { en, isPhrase, verbatim, type Phrase } from './phrase.ts';

// Zod's messages are strings. It passes on an issue's other keys, so the phrase travels beside its English text.

/** The message of a check, as in `z.string().regex(pattern, saying(phrase('…', '…')))`. */
export function saying(words: Phrase | ((given: unknown) => Phrase)) {
  return {
    error: (issue: { input?: unknown }) =>
      attachPhrase(issue, typeof words === 'function' ? words(issue.input) : words),
  };
}

/** For `context.addIssue`. */
export function customIssue(words: Phrase, path: PropertyKey[] = []) {
  return { code: 'custom' as const, path, message: en(words), phrase: words };
}

/** For a function that words an issue: it returns what this gives. */
export function attachPhrase(issue: object, words: Phrase): string {
  Object.assign(issue, { phrase: words });
  return en(words);
}

export function phraseOfIssue(issue: z.core.$ZodIssue): Phrase {
  return 'phrase' in issue && isPhrase(issue.phrase) ? issue.phrase : verbatim(issue.message);
}
