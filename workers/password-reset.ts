import { pino } from 'pino';
import { Accounts } from '../domain/accounts/accounts.ts';
import { findAccount } from '../store/accounts/accounts.ts';
import { accountSettingsOf } from './account-settings.ts';
import { readNote } from './data-folder.ts';
import { withDatabase } from './database-access.ts';
import { SetupError } from './embedded/errors.ts';
import type { Settings } from './settings.ts';

/** For the operator alone. An account spans workspaces, so no admin's key may take it over. */
export async function makeResetLink(
  settings: Settings,
  email: string,
  report: (line: string) => void,
): Promise<{ url: string; isTakeover: boolean }> {
  const noAccount = new SetupError(`There is no account with the email ${email}.`);
  const log = pino({ level: 'silent' });
  const links: string[] = [];
  const isTakeover = await withDatabase(settings, report, async () => {
    const account = await findAccount({ email });
    if (!account) throw noAccount;
    if (account.disabled)
      throw new SetupError(
        `The account ${email} is disabled. First run: stellwerk accounts ${email} --enable`,
      );
    const publicUrl =
      (settings.STELLWERK_URL ? undefined : readNote(settings.dataDir, 'url')) ?? settings.url;
    const deliverReset = (_email: string, url: string) => void links.push(url);
    await new Accounts({ ...accountSettingsOf(settings, log), publicUrl, deliverReset }, log).deliverReset(
      email,
    );
    return !account.emailVerified;
  });
  const [link] = links;
  if (!link) throw noAccount;
  return { url: link, isTakeover };
}
