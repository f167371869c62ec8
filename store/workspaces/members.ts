import type { Member } from '../../schemas/workspaces/members.ts';
import { findWorkspace, type WorkspaceRecord } from './workspaces.ts';

export function membersOf({ _id: workspace, members }: WorkspaceRecord): Member[] {
  return members.map((member) => ({ ...member, workspace }));
}

/** Finds a member by id or by email, however the email is typed. */
export async function findMember(workspace: string, idOrEmail: string): Promise<Member | null> {
  const name = idOrEmail.trim().toLowerCase();
  const member = (await findWorkspace(workspace))?.members.find(({ id, email, formerEmail }) =>
    [id, email, formerEmail].includes(name),
  );
  return member ? { ...member, workspace } : null;
}
