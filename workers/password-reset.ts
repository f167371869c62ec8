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
  email: string,
  report: (line: string) => void,
): Promise<{ url: string; isTakeover: boolean }> {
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
    await insertResetLink(account._id, token, new Date(Date.now() + lifeMs));
    return { url: `${publicUrl}${resetPath}/${token}`, isTakeover: !account.emailVerified };
  });
}
