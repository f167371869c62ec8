import { commit } from '../../engine/commit.ts';
import { phrase, type Phrase } from '../../schemas/phrase.ts';
import type { Member, RemovalQuery } from '../../schemas/workspaces/members.ts';
import type { Owned } from '../../store/database.ts';
import {
  dropOperator,
  removeInstallationsOfMember,
  suspendInstallationsOf,
} from '../../store/definitions/installations.ts';
import { noteDeparture } from '../../store/handovers/departures.ts';
import { removeHandover } from '../../store/handovers/handovers.ts';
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
import { invalid, notFound, Refusal } from '../errors.ts';
import { findFormerMember } from '../handovers/belongings.ts';
import { beginHandover, successorFor, transfer } from '../handovers/transfer.ts';
import { reviewAfterRemoval } from '../runs/seat-reviews.ts';
import type { CommonServices } from '../services.ts';
import { handleOf, namesOf, ownerOf, requireRemover } from '../workspaces/access.ts';
import { audited } from '../workspaces/audit.ts';
import { keepingAnAdmin } from '../workspaces/roster.ts';

const runsAtOnce = 50;

/** Removes a member. A former member's runs can still be cancelled, and their work handed over. */
export async function removeMember(
  services: CommonServices,
  actor: Member,
  idOrEmail: string,
  { cancelRuns, handTo }: RemovalQuery,
): Promise<void> {
  const { workspace } = actor;
  const member = await findListedMember(workspace, idOrEmail);
  const former = member ? undefined : await findFormerMember(workspace, idOrEmail);
  // The audit log may have lost the removal of someone who left long ago. Their runs still name them.
  const leaver = { workspace, owner: member?.id ?? former?._id ?? idOrEmail };
  const isKnown = member ?? former ?? (await findOpenRootsOf(leaver, 1))[0];
  if (!isKnown || (!member && !cancelRuns && handTo === undefined))
    throw notFound(phrase(`member "${idOrEmail}"`, `Das Mitglied „${idOrEmail}“`));
  requireRemover(actor, { id: leaver.owner });
  const subject = member ? handleOf(member) : (former?.email ?? leaver.owner);

  if (handTo !== undefined) {
    if (cancelRuns)
      throw invalid([
        {
          path: 'cancelRuns',
          message: phrase(
            'does not go with "handTo". The successor can cancel the runs',
            'ist zusammen mit „handTo“ nicht möglich. Wer übernimmt, kann die Läufe abbrechen',
          ),
        },
      ]);
    const successor = await successorFor(workspace, leaver.owner, handTo);
    const details = { id: leaver.owner, to: handleOf(successor) };
    const begin = async () => {
      const handover = await beginHandover(actor, leaver.owner, successor);
      try {
        if (member) await takeOffRoster(actor, member, false);
      } catch (error) {
        if (error instanceof Refusal) await removeHandover(handover._id);
        throw error;
      }
      return handover;
    };
    await transfer(services, await audited(actor, { action: 'member.handed_over', subject, details }, begin));
  } else if (member) {
    await takeOffRoster(actor, member, cancelRuns);
    await Promise.all([removeChannels(leaver), suspendInstallationsOf(member.id)]);
    if (cancelRuns) await stopRunsOf(leaver);
  } else {
    await audited(actor, { action: 'member.runs_cancelled', subject }, () => stopRunsOf(leaver));
  }
  await reviewAfterRemoval(workspace);
}

/**
 * Every way in checks the list of members, so this one change of it stops their keys, their triggers and
 * the calls of their runs at once. The rest is tidying.
 */
async function takeOffRoster(actor: Member, member: Member, cancelRuns: boolean): Promise<void> {
  const details = { id: member.id, name: member.name, role: member.role, cancelRuns };
  await noteDeparture(member, namesOf(member));
  await audited(actor, { action: 'member.removed', subject: handleOf(member), details }, () =>
    changeWorkspace(actor.workspace, ({ members }) => ({
      members: keepingAnAdmin(
        members,
        members.filter(({ id }) => id !== member.id),
      ),
    })),
  );
  await endAccess(ownerOf(member));
  if (member.email) await removeInvitations(member.workspace, { email: member.email });
}

/** What ends with a membership, and is never handed over. */
export async function endAccess(holder: Owned): Promise<void> {
  await Promise.all([
    revokeKeys(holder),
    removeConnectionsOf(holder),
    removeOffersOf(holder.owner),
    removeLinks({ owner: holder.owner }),
    dropOperator(holder.owner),
    removeInvitations(holder.workspace, { owner: holder.owner }),
  ]);
}

/** What a member does not get back by joining again. Their workflows and runs stay theirs, unless they were handed over. */
export async function clearBelongings(holder: Owned): Promise<void> {
  await Promise.all([endAccess(holder), removeChannels(holder), removeInstallationsOfMember(holder.owner)]);
}

/** Cancels the open runs, or with `failure` fails them. The relay tells Temporal, and ends the runs below. */
export async function stopRunsOf(holder: Owned, failure?: Phrase): Promise<void> {
  for (let open; (open = await findOpenRootsOf(holder, runsAtOnce)).length > 0;) {
    await Promise.all(
      open.map((run) => commit(storedRuns, run, { type: 'stopped', failure, isOwnerGone: true })),
    );
  }
}
