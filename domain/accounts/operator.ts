import type { AuditAction } from '../../schemas/workspaces/audit-actions.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import {
  changeAccount,
  findAccount,
  findAllAccounts,
  removeAccountLinks,
  removeSessions,
  type AccountRecord,
} from '../../store/accounts/accounts.ts';
import { waitUntilForgotten } from '../../store/sole-use.ts';
import { membersOf } from '../../store/workspaces/members.ts';
import {
  changeWorkspace,
  findWorkspacesOf,
  type WorkspaceRecord,
} from '../../store/workspaces/workspaces.ts';
import { Refusal } from '../errors.ts';
import { ownerOf } from '../workspaces/access.ts';
import { audited } from '../workspaces/audit.ts';
import { findKeysMadeBy } from '../workspaces/made-keys.ts';
import { settingsOf } from '../workspaces/settings.ts';
import { markAsVerified, markMembers } from './marks.ts';

// What the operator does to accounts. An account spans workspaces, so no admin may, and no route leads here.

export interface Membership {
  workspace: WorkspaceRecord;
  member: Member;
}

export interface AccountSummary {
  id: string;
  email: string;
  name: string;
  verified: boolean;
  disabled: boolean;
  createdAt: string;
  workspaces: { id: string; name: string; role: Member['role']; isPersonal: boolean }[];
}

/** Stands for the operator in a workspace's audit log. */
export function operatorIn(workspace: string): Member {
  return { id: 'operator', workspace, name: 'Operator', role: 'admin' };
}

export async function requireAccount(email: string): Promise<AccountRecord> {
  const account = await findAccount({ email: email.trim().toLowerCase() });
  if (!account)
    throw new Refusal(
      'not_found',
      phrase(`There is no account with the email ${email}.`, `Zur Adresse ${email} gibt es kein Konto.`),
    );
  return account;
}

export async function findMemberships({ _id }: AccountRecord): Promise<Membership[]> {
  return (await findWorkspacesOf(_id)).flatMap((workspace) =>
    membersOf(workspace)
      .filter(({ account }) => account === _id)
      .map((member) => ({ workspace, member })),
  );
}

export async function summaryOf(account: AccountRecord): Promise<AccountSummary> {
  const { _id: id, email, name, emailVerified: verified, disabled = false, createdAt } = account;
  const workspaces = (await findMemberships(account)).map(({ workspace, member }) => ({
    id: workspace._id,
    name: settingsOf(workspace).name,
    role: member.role,
    isPersonal: workspace.account === id,
  }));
  return { id, email, name, verified, disabled, createdAt: createdAt.toISOString(), workspaces };
}

export async function listAccounts(): Promise<AccountSummary[]> {
  const summaries = [];
  for (const account of await findAllAccounts()) summaries.push(await summaryOf(account));
  return summaries;
}

/** Logs the change in each of the account's workspaces, and returns once a running server has seen it. */
async function changeEverywhere(
  account: AccountRecord,
  action: AuditAction,
  change: () => Promise<void>,
): Promise<void> {
  const logged = (await findMemberships(account)).reduce(
    (inner, { member: { id, workspace } }) =>
      () =>
        audited(operatorIn(workspace), { action, subject: account.email, details: { id } }, inner),
    change,
  );
  await logged();
  await waitUntilForgotten();
}

/** Sessions and reset links end for good. All else rests, and is back once the account is enabled. */
export function disableAccount(account: AccountRecord): Promise<void> {
  const { _id } = account;
  return changeEverywhere(account, 'member.disabled', async () => {
    // First, so that an account is never listed as disabled while its keys work. Again, for a workspace joined meanwhile.
    await markMembers(_id, { disabled: true });
    await changeAccount(_id, { disabled: true });
    await markMembers(_id, { disabled: true });
    await Promise.all([removeSessions(_id), removeAccountLinks(_id)]);
  });
}

export function enableAccount(account: AccountRecord): Promise<void> {
  const { _id, disabled } = account;
  return changeEverywhere(account, 'member.enabled', async () => {
    // A request that was under way at the disabling may have left one.
    if (disabled) await Promise.all([removeSessions(_id), removeAccountLinks(_id)]);
    await changeAccount(_id, { disabled: false });
    await markMembers(_id, { disabled: undefined });
  });
}

/** The operator vouches that whoever holds the account owns its email. */
export function verifyAccount(account: AccountRecord): Promise<void> {
  return changeEverywhere(account, 'member.verified', () => markAsVerified(account._id));
}

/** For a workspace whose last admin is disabled, and so cannot name a successor. */
export async function makeAdmin(account: AccountRecord, workspace: string): Promise<void> {
  const found = (await findMemberships(account)).find(({ member }) => member.workspace === workspace);
  if (!found)
    throw new Refusal(
      'not_found',
      phrase(
        `${account.email} is no member of a workspace with the id ${workspace}.`,
        `${account.email} ist kein Mitglied eines Arbeitsbereichs mit der ID ${workspace}.`,
      ),
    );
  const { id, role } = found.member;
  const details = { role: 'admin', before: { role } };
  await audited(operatorIn(workspace), { action: 'member.changed', subject: account.email, details }, () =>
    changeWorkspace(workspace, ({ members }) => ({
      members: members.map((member) => (member.id === id ? { ...member, role: 'admin' } : member)),
    })),
  );
  await waitUntilForgotten();
}

/** Keys of service accounts that the person made and that do not stop with them. */
export async function findKeysLeftBy(account: AccountRecord) {
  const left = [];
  for (const { workspace, member } of await findMemberships(account)) {
    if (!workspace.members.some((other) => other.id !== member.id && other.email && !other.disabled))
      continue;
    for (const { _id: id, name } of await findKeysMadeBy(ownerOf(member)))
      left.push({ id, name, workspace: workspace._id });
  }
  return left;
}
