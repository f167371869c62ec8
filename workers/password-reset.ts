import { pino } from 'pino';
import { Accounts } from '../domain/accounts/accounts.ts';
import { Email } from '../schemas/workspaces/members.ts';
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
): Promise<string> {
  const noAccount = new SetupError(`There is no account with the email ${email}.`);
  // Such as admin@localhost, which stands for the first admin until they make their account.
  if (!Email.safeParse(email).success) throw noAccount;
  const log = pino({ level: 'silent' });
  const links: string[] = [];
  await withDatabase(settings, report, () => {
    const publicUrl =
      (settings.STELLWERK_URL ? undefined : readNote(settings.dataDir, 'url')) ?? settings.url;
    const deliverReset = (_email: string, url: string) => void links.push(url);
    return new Accounts({ ...accountSettingsOf(settings, log), publicUrl, deliverReset }, log).deliverReset(
      email,
    );
  });
  const [link] = links;
  if (!link) throw noAccount;
  return link;
}
