import type { Preferences } from '../../schemas/workspaces/members.ts';
import { changeAccount } from '../../store/accounts/accounts.ts';
import { changeWorkspace, findWorkspacesOf, type MemberRecord } from '../../store/workspaces/workspaces.ts';

// Each member carries the state of its account, so that checking a key or a run's owner takes one read.

export async function markMembers(
  account: string,
  marks: Pick<MemberRecord, 'disabled' | 'unverified'> | Preferences,
): Promise<void> {
  for (const { _id } of await findWorkspacesOf(account)) {
    await changeWorkspace(_id, ({ members }) => ({
      members: members.map((member) => (member.account === account ? { ...member, ...marks } : member)),
    }));
  }
}

export async function markAsVerified(account: string): Promise<void> {
  await changeAccount(account, { emailVerified: true });
  await markMembers(account, { unverified: undefined });
}
