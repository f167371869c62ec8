import { phrase } from '../../schemas/phrase.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { changeAuthor, findWorkflowsOf } from '../../store/definitions/workflows.ts';
import { findDepartures, noteHandedOver } from '../../store/handovers/departures.ts';
import {
  addTo,
  advanceStage,
  findHandoverFrom,
  insertHandover,
  type HandoverRecord,
} from '../../store/handovers/handovers.ts';
import { newId } from '../../store/ids.ts';
import { findMember } from '../../store/workspaces/members.ts';
import { invalid, Refusal } from '../errors.ts';
import type { CommonServices } from '../services.ts';
import { ownerOf } from '../workspaces/access.ts';
import { rosterOf } from '../workspaces/colleagues.ts';
import { transferInstallations } from './installations.ts';
import { cancelReplies, resumeWhere, transferRuns, transferSeats } from './runs.ts';

/** The duty leaves a new handover to its request for this long. */
const headStartMs = 3000;

export async function successorFor(workspace: string, leaver: string, idOrEmail: string): Promise<Member> {
  const successor = await findMember(workspace, idOrEmail);
  if (successor && successor.id !== leaver) return successor;
  const message = successor
    ? phrase('is the member who leaves', 'ist das Mitglied, das ausscheidet')
    : phrase(
        'is no member of this workspace, or is disabled',
        'ist kein Mitglied dieses Arbeitsbereichs oder ist gesperrt',
      );
  throw invalid([{ path: 'handTo', message }]);
}

/** A request that is repeated goes on with the handover that it has begun. */
export async function beginHandover(
  actor: Member,
  leaver: string,
  successor: Member,
): Promise<HandoverRecord> {
  const now = new Date();
  const handover: HandoverRecord = {
    _id: newId('hov'),
    ...ownerOf(successor),
    from: leaver,
    by: actor.id,
    stage: 'begun',
    since: now,
    workflows: [],
    accepted: [],
    told: [],
    createdAt: now,
    checkAt: new Date(now.getTime() + headStartMs),
  };
  if (await insertHandover(handover)) return handover;
  const begun = await findHandoverFrom(leaver);
  if (begun?.owner === successor.id) return begun;
  throw new Refusal(
    'conflict',
    phrase(
      'A handover to another member is under way. Try again in a minute.',
      'Eine Übergabe an ein anderes Mitglied läuft gerade. Versuchen Sie es in einer Minute erneut.',
    ),
  ).coded('handover_under_way');
}

/**
 * Gives the successor all that is still the leaver's. Each part is safe to do twice, and beside another process that
 * does the same. Nothing happens while the leaver is a member.
 */
export async function transfer(services: CommonServices, handover: HandoverRecord): Promise<void> {
  const { _id: id, workspace, from, owner } = handover;
  const [roster, [departure]] = await Promise.all([rosterOf(workspace), findDepartures(workspace, [from])]);
  if (roster.has(from)) return;
  const succession = {
    id,
    leaver: { id: from, names: departure?.names ?? [from] },
    successor: { id: owner, handle: roster.get(owner)?.handle ?? owner },
    roster,
  };
  await noteHandedOver(from, {
    handedOver: { to: succession.successor.handle, at: handover.createdAt },
    // An admin must not make themselves the approver of runs to come, just as they cannot when they reassign.
    seatsTo: handover.by === owner ? null : owner,
  });
  // The workflows come first, since an installation starts runs only while its owner may use its workflow.
  const workflows = await findWorkflowsOf({ workspace, owner: from });
  await addTo(
    id,
    'workflows',
    workflows.map(({ key }) => key),
  );
  await changeAuthor({ workspace, owner: from }, owner);
  await transferInstallations(services.vault, handover);
  await cancelReplies(from);
  await transferRuns(succession);
  await transferSeats(succession);
  await resumeWhere(
    services,
    owner,
    ({ reason, isOfFormerOwner }) => reason === 'permission' && isOfFormerOwner,
  );
  if (handover.stage === 'begun') await advanceStage(handover, 'transferred');
}
