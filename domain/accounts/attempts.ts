import { fingerprint } from '../../engine/fingerprint.ts';
import { limits } from '../../schemas/limits.ts';
import { addAttempt, takeBackAttempt } from '../../store/accounts/attempts.ts';
import { TooMany } from '../errors.ts';

export async function countAttempt(key: string, most: number, what: string): Promise<void> {
  const { count, until } = await addAttempt(fingerprint(key), limits.signInWindowMinutes * 60_000);
  if (count <= most) return;
  const seconds = Math.ceil((until.getTime() - Date.now()) / 1000);
  throw new TooMany(
    `There were too many ${what}. Try again in ${Math.ceil(seconds / 60)} min.`,
    seconds,
  ).coded('too_many_attempts');
}

export function countVisitor(visitor: string): Promise<void> {
  return countAttempt(`visitor/${visitor}`, limits.signInsPerVisitor, 'attempts from your address');
}

/** Counts before the password is checked, so that guesses in parallel count too. A right one is taken back. */
export async function guessing<T>(email: string, visitor: string, check: () => Promise<T>): Promise<T> {
  const [here, anywhere] = [`guess/${email}/${visitor}`, `guess/${email}`];
  // In this order, so that one visitor cannot lock an account for everyone.
  await countVisitor(visitor);
  await countAttempt(here, limits.signInsPerEmailAndVisitor, 'wrong passwords');
  await countAttempt(anywhere, limits.signInsPerEmail, 'wrong passwords');
  const result = await check();
  await Promise.all([here, anywhere, `visitor/${visitor}`].map((key) => takeBackAttempt(fingerprint(key))));
  return result;
}
