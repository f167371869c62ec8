import { fingerprint } from '../../engine/fingerprint.ts';
import { limits } from '../../schemas/limits.ts';
import { phrase } from '../../schemas/phrase.ts';
import { takeBackAttempt } from '../../store/accounts/attempts.ts';
import { countAttempt } from '../rate-limit.ts';

export function countVisitor(visitor: string): Promise<void> {
  return countAttempt(
    `visitor/${visitor}`,
    limits.signInsPerVisitor,
    phrase('attempts from your address', 'Versuche von Ihrem Anschluss aus'),
  );
}

/** Counts before the password is checked, so that guesses in parallel count too. A right one is taken back. */
export async function guessing<T>(email: string, visitor: string, check: () => Promise<T>): Promise<T> {
  const [here, anywhere] = [`guess/${email}/${visitor}`, `guess/${email}`];
  // In this order, so that one visitor cannot lock an account for everyone.
  await countVisitor(visitor);
  await countAttempt(
    here,
    limits.signInsPerEmailAndVisitor,
    phrase('wrong passwords', 'Versuche mit falschem Passwort'),
  );
  await countAttempt(
    anywhere,
    limits.signInsPerEmail,
    phrase('wrong passwords', 'Versuche mit falschem Passwort'),
  );
  const result = await check();
  await Promise.all([here, anywhere, `visitor/${visitor}`].map((key) => takeBackAttempt(fingerprint(key))));
  return result;
}
