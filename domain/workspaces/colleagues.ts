import type { Colleague, Roster } from '../../engine/waits/seats.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { hasEnabledPerson, membersOf } from '../../store/workspaces/members.ts';
import { findWorkspace } from '../../store/workspaces/workspaces.ts';
import { handleOf, isAdmin, isPerson, namesOf } from './access.ts';

/** The members of a workspace, as the engine judges who may decide. */
export async function rosterOf(workspaceId: string): Promise<Roster> {
  const workspace = await findWorkspace(workspaceId);
  if (!workspace) return new Map();
  const isActive = hasEnabledPerson(workspace);
  return new Map(membersOf(workspace).map((member) => [member.id, colleagueOf(member, isActive)]));
}

function colleagueOf(member: Member, isInActiveWorkspace: boolean): Colleague {
  const { id, disabled, absence } = member;
  return {
    id,
    handle: handleOf(member),
    names: namesOf(member),
    isPerson: isPerson(member),
    isAdmin: isAdmin(member),
    mayAct: isInActiveWorkspace && !disabled,
    absence: absence && { until: new Date(absence.until), deputy: absence.deputy },
  };
}
