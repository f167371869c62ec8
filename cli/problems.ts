import { didYouMean as suggest } from '../schemas/check.ts';
import { en, verbatim, type Phrase } from '../schemas/phrase.ts';
import type { Problem as SharedProblem } from '../schemas/problems.ts';

/** The command speaks English, so what it finds itself is a plain string. What the compiler finds has both languages. */
export type Problem = Omit<SharedProblem, 'message'> & { message: Phrase | string };

export function inEnglish({
  path,
  message,
  ...rest
}: Problem): Omit<Problem, 'message'> & { message: string } {
  return { path, message: typeof message === 'string' ? message : en(message), ...rest };
}

export function describeProblem(problem: Problem): string {
  const { path, message } = inEnglish(problem);
  return path ? `${path}: ${message}` : message;
}

export function didYouMean(given: string, candidates: Iterable<string>, remedy: string): string {
  return en(suggest(given, candidates, verbatim(remedy)));
}
