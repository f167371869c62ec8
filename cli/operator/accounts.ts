import { manageAccounts, type AccountChange, type AccountReport } from '../../workers/accounts.ts';
import { readSettings } from '../../workers/settings.ts';
import type { GlobalOptions } from '../context.ts';
import { Failure, wrongUsage } from '../failure.ts';
import { Output } from '../terminal/output.ts';
import { table } from '../terminal/text.ts';
import { inEnglish } from '../problems.ts';

function tableOf(accounts: AccountReport['accounts']) {
  return table(
    ['EMAIL', 'NAME', 'STATE', 'WORKSPACES'],
    accounts.map(({ email, name, verified, disabled, workspaces }) => [
      email,
      name,
      `${disabled ? 'disabled' : 'enabled'}${verified ? '' : ', unverified email'}`,
      workspaces
        .map((each) => `${each.name} (${each.isPersonal ? 'personal, ' : ''}${each.role})`)
        .join(', '),
    ]),
  );
}

function verdictOn(change: AccountChange): string | undefined {
  if (change.delete) return 'is deleted.';
  if (change.disable) return 'is disabled. Their open runs stop before their next call.';
  if (change.enable) return 'is enabled. They must sign in again, and resume the runs that have stopped.';
  if (change.verify) return 'counts as verified.';
  return change.adminOf === undefined ? undefined : `is an admin of ${change.adminOf}.`;
}

export async function accounts(
  email: string | undefined,
  change: AccountChange,
  { json }: GlobalOptions,
): Promise<void> {
  if (email === undefined && Object.keys(change).length > 0)
    throw wrongUsage('Name the account by its email.');
  if (change.cancelRuns && !change.delete) throw wrongUsage('--cancel-runs goes with --delete.');
  const output = new Output(process, json);
  const report = await manageAccounts(readSettings(), email, change, (line) => output.note(line));
  if ('refusal' in report) throw new Failure(report.refusal, { problems: report.problems?.map(inEnglish) });

  const { accounts: items, keysLeft } = report;
  const verdict = verdictOn(change);
  if (verdict) output.print(`${String(items[0]?.email)} ${verdict}`);
  else output.printAll(items.length > 0 ? tableOf(items) : ['There are no accounts yet.']);
  if (!verdict && email !== undefined) {
    const rows = items.flatMap(({ workspaces }) => workspaces.map(({ id, name, role }) => [id, name, role]));
    output.printAll(['', ...table(['WORKSPACE', 'NAME', 'ROLE'], rows)]);
  }
  if (keysLeft.length > 0) {
    output.printAll([
      'They may have a copy of these keys of service accounts, which go on working. Have an admin replace them:',
      ...table(
        ['KEY', 'NAME', 'WORKSPACE'],
        keysLeft.map(({ id, name, workspace }) => [id, name, workspace]),
      ),
    ]);
  }
  output.document(email === undefined ? { items } : { ...items[0], deleted: change.delete, keysLeft });
}
