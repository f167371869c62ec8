import { resetPath } from '../domain/accounts/settings.ts';
import { newToken } from '../domain/workspaces/tokens.ts';
import { findAccount, insertResetLink } from '../store/accounts/accounts.ts';
import { readNote } from './data-folder.ts';
import { withDatabase } from './database-access.ts';
import { SetupError } from './embedded/errors.ts';
import type { Settings } from './settings.ts';

const lifeMs = 3600_000;

/** For the operator alone. An account spans workspaces, so no admin's key may take it over. */
export function makeResetLink(
  settings: Settings,
  { email, takeOver }: { email: string; takeOver: boolean },
  report: (line: string) => void,
): Promise<{ url: string; isVerified: boolean }> {
  return withDatabase(settings, report, async () => {
    const account = await findAccount({ email });
    if (!account) throw new SetupError(`There is no account with the email ${email}.`);
    if (account.disabled)
      throw new SetupError(
        `The account ${email} is disabled. First run: stellwerk accounts ${email} --enable`,
      );
    const publicUrl =
      (settings.STELLWERK_URL ? undefined : readNote(settings.dataDir, 'url')) ?? settings.url;
    const token = newToken();
    const expiresAt = new Date(Date.now() + lifeMs);
    // Without a mail server nearly every email is unverified, and a lost password must not cost its owner anything.
    await insertResetLink(account._id, token, { expiresAt, isOnlyForPassword: !takeOver });
    return { url: `${publicUrl}${resetPath}/${token}`, isVerified: account.emailVerified };
  });
}
