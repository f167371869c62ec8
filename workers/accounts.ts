import { deleteAccount } from '../domain/accounts/deletion.ts';
import {
  disableAccount,
  enableAccount,
  findKeysLeftBy,
  listAccounts,
  makeAdmin,
  requireAccount,
  summaryOf,
  verifyAccount,
  type AccountSummary,
} from '../domain/accounts/operator.ts';
import { Refusal } from '../domain/errors.ts';
import { localize } from '../schemas/localize.ts';
import { Problem } from '../schemas/problems.ts';
import { withDatabase, type Report } from './database-access.ts';
import type { Settings } from './settings.ts';

export interface AccountChange {
  disable?: boolean;
  enable?: boolean;
  verify?: boolean;
  delete?: boolean;
  cancelRuns?: boolean;
  /** The id of a workspace. */
  adminOf?: string;
}

export interface AccountReport {
  accounts: AccountSummary[];
  keysLeft: Awaited<ReturnType<typeof findKeysLeftBy>>;
}

async function apply(email: string, change: AccountChange): Promise<AccountReport> {
  const account = await requireAccount(email);
  const keysLeft = change.disable || change.delete ? await findKeysLeftBy(account) : [];
  if (change.delete) {
    const accounts = [await summaryOf(account)];
    await deleteAccount(account, change.cancelRuns ?? false);
    return { accounts, keysLeft };
  }
  if (change.disable) await disableAccount(account);
  if (change.enable) await enableAccount(account);
  if (change.verify) await verifyAccount(account);
  if (change.adminOf !== undefined) await makeAdmin(account, change.adminOf);
  return { accounts: [await summaryOf(await requireAccount(email))], keysLeft };
}

/** Works on the database itself, beside a running Stellwerk or without one. Without an email, it lists all accounts. */
export async function manageAccounts(
  settings: Settings,
  email: string | undefined,
  change: AccountChange,
  report: Report,
): Promise<AccountReport | { refusal: string; problems?: Problem[] }> {
  try {
    return await withDatabase(settings, report, async () =>
      email === undefined ? { accounts: await listAccounts(), keysLeft: [] } : apply(email, change),
    );
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return {
      refusal: error.message,
      problems: error.problems?.map((problem) => localize(Problem, problem, 'en')),
    };
  }
}
