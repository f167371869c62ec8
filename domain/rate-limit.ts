import { fingerprint } from '../engine/fingerprint.ts';
import { limits } from '../schemas/limits.ts';
import { addAttempt } from '../store/accounts/attempts.ts';
import { TooMany } from './errors.ts';

export async function countAttempt(key: string, most: number, what: string): Promise<void> {
  const { count, until } = await addAttempt(fingerprint(key), limits.signInWindowMinutes * 60_000);
  if (count <= most) return;
  const seconds = Math.ceil((until.getTime() - Date.now()) / 1000);
  throw new TooMany(
    `There were too many ${what}. Try again in ${Math.ceil(seconds / 60)} min.`,
    seconds,
  ).coded('too_many_attempts');
}
