import { fingerprint } from '../engine/fingerprint.ts';
import { limits } from '../schemas/limits.ts';
import { de, en, phrase, type Phrase } from '../schemas/phrase.ts';
import { addAttempt } from '../store/accounts/attempts.ts';
import { TooMany } from './errors.ts';

export async function countAttempt(key: string, most: number, what: Phrase): Promise<void> {
  const { count, until } = await addAttempt(fingerprint(key), limits.signInWindowMinutes * 60_000);
  if (count <= most) return;
  const seconds = Math.ceil((until.getTime() - Date.now()) / 1000);
  const minutes = Math.ceil(seconds / 60);
  throw new TooMany(
    phrase(
      `There were too many ${en(what)}. Try again in ${minutes} min.`,
      `Es gab zu viele ${de(what)}. Versuchen Sie es in ${minutes} Min. erneut.`,
    ),
    seconds,
  ).coded('too_many_attempts');
}
