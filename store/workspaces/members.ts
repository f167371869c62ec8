import type { Member } from '../../schemas/workspaces/members.ts';
import { findWorkspace, type MemberRecord, type WorkspaceRecord } from './workspaces.ts';

/** An absence stays stored after its end, and is left out here. */
function memberOf({ absence, ...member }: MemberRecord, workspace: string): Member {
  return { ...member, workspace, ...(absence && Date.parse(absence.until) > Date.now() && { absence }) };
}

export function membersOf({ _id: workspace, members }: WorkspaceRecord): Member[] {
  return members.map((member) => memberOf(member, workspace));
}

/**
 * False for a person whose account is disabled. Service accounts stop together with the last person of their
 * workspace, or a disabled person could go on through their keys.
 */
export function mayAct(workspace: WorkspaceRecord, id: string): boolean {
  return (
    workspace.members.some((member) => member.id === id && !member.disabled) && hasEnabledPerson(workspace)
  );
}

export function hasEnabledPerson({ members }: WorkspaceRecord): boolean {
  return members.some(({ email, disabled }) => email !== undefined && !disabled);
}

function memberNamed(workspace: WorkspaceRecord, idOrEmail: string): Member | null {
  const name = idOrEmail.trim().toLowerCase();
  const member = workspace.members.find(({ id, email, formerEmail }) =>
    [id, email, formerEmail].includes(name),
  );
  return member ? memberOf(member, workspace._id) : null;
}

/** Finds a member who may act, by id or by email, however the email is typed. */
export async function findMember(workspace: string, idOrEmail: string): Promise<Member | null> {
  const record = await findWorkspace(workspace);
  const member = record && memberNamed(record, idOrEmail);
  return member && mayAct(record, member.id) ? member : null;
}

/** Finds a disabled member too. It is for managing members, and never for acting in their name. */
export async function findListedMember(workspace: string, idOrEmail: string): Promise<Member | null> {
  const record = await findWorkspace(workspace);
  return record && memberNamed(record, idOrEmail);
}
