import { phrase } from '../../schemas/phrase.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import {
  removeAccountLinks,
  removePassword,
  removeProviderIdentities,
  removeSessions,
  type AccountRecord,
} from '../../store/accounts/accounts.ts';
import { removeInvitations } from '../../store/workspaces/invitations.ts';
import { revokeKeyAndThoseItMade } from '../../store/workspaces/keys.ts';
import { membersOf } from '../../store/workspaces/members.ts';
import {
  changeWorkspace,
  findWorkspacesOf,
  type WorkspaceRecord,
} from '../../store/workspaces/workspaces.ts';
import { clearBelongings, stopRunsOf } from '../administration/member-removal.ts';
import { isPerson, ownerOf } from '../workspaces/access.ts';
import { audited } from '../workspaces/audit.ts';
import { findKeysMadeBy } from '../workspaces/made-keys.ts';

const takenOver = phrase(
  'The account was taken over with a reset link. If this run is yours, retry it.',
  'Das Konto wurde mit einem Link zum Zurücksetzen übernommen. Wenn dieser Lauf von Ihnen stammt, wiederholen Sie ihn.',
);

/**
 * Gives the account to the holder of a reset link, who is the mailbox's owner or someone whom the operator vouches for.
 * A takeover assumes that someone else made the account under that email, so all that they could still use ends.
 */
export async function giveToLinkHolder(
  account: AccountRecord,
  { isTakeover }: { isTakeover: boolean },
  setPassword: () => Promise<unknown>,
): Promise<void> {
  const lockOut = async () => {
    await removeSessions(account._id);
    if (isTakeover) await evictHolder(account._id);
  };
  await removePassword(account._id);
  // Before, so that no crash leaves a new password beside the old keys. After, for requests that were under way.
  await lockOut();
  await setPassword();
  await lockOut();
  await removeAccountLinks(account._id);
  if (!isTakeover) return;
  for (const member of (await findWorkspacesOf(account._id)).flatMap(membersOf)) {
    if (member.account === account._id)
      await audited(member, { action: 'member.taken_over', subject: account.email }, () => Promise.resolve());
  }
}

async function endAllOf(member: Member): Promise<void> {
  await clearBelongings(ownerOf(member));
  // A run that is left open could wait for the connections of the new holder. A failed one is theirs to retry.
  await stopRunsOf(ownerOf(member), takenOver);
}

async function evictHolder(account: string): Promise<void> {
  await removeProviderIdentities(account);
  for (const workspace of await findWorkspacesOf(account)) {
    const member = membersOf(workspace).find((each) => each.account === account);
    if (!member) continue;
    await endAllOf(member);
    for (const { _id } of await findKeysMadeBy(ownerOf(member)))
      await revokeKeyAndThoseItMade(workspace._id, _id);
    if (workspace.account === account) await reclaim(workspace, member.id);
  }
}

/** The earlier holder chose who else is in the personal workspace. They stay, but none of them manages it. */
async function reclaim({ _id }: WorkspaceRecord, owner: string): Promise<void> {
  const reclaimed = await changeWorkspace(_id, ({ members }) => ({
    members: members.map((member) =>
      isPerson(member) ? { ...member, role: member.id === owner ? 'admin' : 'user' } : member,
    ),
  }));
  for (const member of membersOf(reclaimed)) {
    await (isPerson(member) ? removeInvitations(_id, { owner: member.id }) : endAllOf(member));
  }
}
