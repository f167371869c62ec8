import { commit } from '../../engine/commit.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import type { Owned } from '../../store/database.ts';
import { removeInstallationsOfMember } from '../../store/definitions/installations.ts';
import { removeLinks } from '../../store/msteams/links.ts';
import { removeOffersOf } from '../../store/msteams/offers.ts';
import { removeChannels } from '../../store/notices/channels.ts';
import { storedRuns } from '../../store/runs/run-store.ts';
import { findOpenRootsOf } from '../../store/runs/tree.ts';
import { removeInvitations } from '../../store/workspaces/invitations.ts';
import { revokeKeys } from '../../store/workspaces/keys.ts';
import { findListedMember } from '../../store/workspaces/members.ts';
import { changeWorkspace } from '../../store/workspaces/workspaces.ts';
import { removeConnectionsOf } from '../connections/connections.ts';
import { notFound } from '../errors.ts';
import { reviewAfterRemoval } from '../runs/seat-reviews.ts';
import { handleOf, ownerOf, requireAdmin, requireRemover } from '../workspaces/access.ts';
import { audited } from '../workspaces/audit.ts';
import { keepingAnAdmin } from '../workspaces/roster.ts';

const runsAtOnce = 50;

/**
 * Every way in checks the list of members, so the first write here stops their keys, their triggers and
 * the calls of their runs at once. The rest is tidying.
 */
export async function removeMember(actor: Member, idOrEmail: string, cancelRuns: boolean): Promise<void> {
  const member = await findListedMember(actor.workspace, idOrEmail);
  if (!member) {
    const former = { workspace: actor.workspace, owner: idOrEmail };
    if (!cancelRuns || (await findOpenRootsOf(former, 1)).length === 0)
      throw notFound(`member "${idOrEmail}"`);
    requireAdmin(actor);
    return audited(actor, { action: 'member.runs_cancelled', subject: idOrEmail }, () => stopRunsOf(former));
  }
  requireRemover(actor, member);
  const details = { id: member.id, name: member.name, role: member.role, cancelRuns };
  await audited(actor, { action: 'member.removed', subject: handleOf(member), details }, () =>
    changeWorkspace(actor.workspace, ({ members }) => ({
      members: keepingAnAdmin(
        members,
        members.filter(({ id }) => id !== member.id),
      ),
    })),
  );
  await clearBelongings(ownerOf(member));
  if (member.email) await removeInvitations(member.workspace, { email: member.email });
  if (cancelRuns) await stopRunsOf(ownerOf(member));
  await reviewAfterRemoval(member.workspace);
}

/** What a member does not get back by joining again. Their workflows and runs stay theirs. */
export async function clearBelongings(holder: Owned): Promise<void> {
  await Promise.all([
    revokeKeys(holder),
    removeConnectionsOf(holder),
    removeChannels(holder),
    removeOffersOf(holder.owner),
    removeLinks({ owner: holder.owner }),
    removeInstallationsOfMember(holder.owner),
    removeInvitations(holder.workspace, { owner: holder.owner }),
  ]);
}

/** Cancels the open runs, or with `failure` fails them. The relay tells Temporal, and ends the runs below. */
export async function stopRunsOf(holder: Owned, failure?: string): Promise<void> {
  for (let open; (open = await findOpenRootsOf(holder, runsAtOnce)).length > 0;) {
    await Promise.all(
      open.map((run) => commit(storedRuns, run, { type: 'stopped', failure, isOwnerGone: true })),
    );
  }
}
