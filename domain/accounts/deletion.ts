import { verbatim } from '../../schemas/phrase.ts';
import { removeAccount, type AccountRecord } from '../../store/accounts/accounts.ts';
import { findOwnersOfOpenRuns, markConversationsDeleted } from '../../store/accounts/leftovers.ts';
import { anonymizeDepartures, noteDeparture } from '../../store/handovers/departures.ts';
import { waitUntilForgotten } from '../../store/sole-use.ts';
import { eraseContentOf } from '../../store/workspaces/erasure.ts';
import { removeInvitations } from '../../store/workspaces/invitations.ts';
import { membersOf } from '../../store/workspaces/members.ts';
import { changeWorkspace } from '../../store/workspaces/workspaces.ts';
import { clearBelongings, stopRunsOf } from '../administration/member-removal.ts';
import { Refusal } from '../errors.ts';
import { namesOf, ownerOf } from '../workspaces/access.ts';
import { audited } from '../workspaces/audit.ts';
import { goesWithAccount, obstaclesIn } from './obstacles.ts';
import { disableAccount, findMemberships, operatorIn, type Membership } from './operator.ts';

/** The account's record goes last, and each membership after what it held, so a deletion that was cut off can be repeated. */
export async function deleteAccount(account: AccountRecord, cancelRuns: boolean): Promise<void> {
  await refuseIfObstructed(account, cancelRuns, `${account.email} was not deleted.`);
  await disableAccount(account);
  // Only now can nothing new begin in their name.
  await refuseIfObstructed(account, cancelRuns, `${account.email} is disabled, but was not deleted.`);
  for (const membership of await findMemberships(account))
    await (goesWithAccount(membership) ? eraseWorkspace(membership) : leave(membership, account));
  await anonymizeDepartures(account.email);
  await removeAccount(account._id);
  await waitUntilForgotten();
}

async function refuseIfObstructed(account: AccountRecord, cancelRuns: boolean, verdict: string) {
  const memberships = await findMemberships(account);
  const obstacles = (await Promise.all(memberships.map((each) => obstaclesIn(each, cancelRuns)))).flat();
  if (obstacles.length === 0) return;
  // Only the operator's command deletes accounts, and it speaks English.
  throw new Refusal(
    'conflict',
    verbatim(verdict),
    obstacles.map((obstacle) => ({ path: '', message: verbatim(obstacle) })),
  );
}

/** Their workflows, agents, documents, rows and runs stay, as others may need them. Nobody else can read their chats. */
async function leave({ member }: Membership, { email }: AccountRecord): Promise<void> {
  const { id, name, role, workspace } = member;
  const event = { action: 'member.removed', subject: email, details: { id, name, role } } as const;
  await audited(operatorIn(workspace), event, async () => {
    await noteDeparture(member, namesOf(member));
    await clearBelongings(ownerOf(member));
    await removeInvitations(workspace, { email });
    await stopRunsOf(ownerOf(member));
    await markConversationsDeleted(ownerOf(member));
    await changeWorkspace(workspace, ({ members }) => ({
      members: members.filter((each) => each.id !== id),
    }));
  });
}

/** The workspace's record stays, emptied, for work on its runs that is still under way. */
async function eraseWorkspace({ workspace }: Membership): Promise<void> {
  for (const member of membersOf(workspace)) await clearBelongings(ownerOf(member));
  // Members who have left may still have some.
  for (const owner of await findOwnersOfOpenRuns(workspace._id))
    await stopRunsOf({ workspace: workspace._id, owner });
  await eraseContentOf(workspace._id);
  await changeWorkspace(workspace._id, () => ({ members: [], settings: {} }));
}
