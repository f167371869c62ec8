import { limits } from '../../schemas/limits.ts';
import type { Page, PageQuery } from '../../schemas/paging.ts';
import type { Invitation, InvitationRequest, NewInvitation } from '../../schemas/workspaces/invitations.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { newId } from '../../store/ids.ts';
import {
  countInvitations,
  findInvitation,
  insertInvitation,
  listInvitations,
  removeInvitations,
  type InvitationRecord,
} from '../../store/workspaces/invitations.ts';
import { findListedMember } from '../../store/workspaces/members.ts';
import { loadWorkspace } from '../../store/workspaces/workspaces.ts';
import { notFound, Refusal } from '../errors.ts';
import type { ApiServices } from '../services.ts';
import { ownerOf, requireAdmin } from './access.ts';
import { audited } from './audit.ts';
import { requireRoom } from './roster.ts';
import { hashOf, newToken } from './tokens.ts';

export const joinPath = '/join';

function viewOf({ _id, email, role, expiresAt }: InvitationRecord): Invitation {
  return { id: _id, email: email ?? '', role, expiresAt: expiresAt.toISOString() };
}

export async function storeInvitation(
  publicUrl: string,
  offer: Pick<InvitationRecord, 'workspace' | 'owner' | 'email' | 'role'>,
): Promise<NewInvitation> {
  const token = newToken();
  const expiresAt = new Date(Date.now() + limits.invitationDays * 24 * 3600_000);
  const record = { _id: newId('inv'), ...offer, hash: hashOf(token), expiresAt };
  await insertInvitation(record);
  return { ...viewOf(record), url: `${publicUrl}${joinPath}/${token}` };
}

/** A new link for an email replaces the one before. */
export async function invite(
  { publicUrl, maxMembers }: ApiServices,
  admin: Member,
  { email, role }: InvitationRequest,
): Promise<NewInvitation> {
  requireAdmin(admin);
  const { workspace } = admin;
  if (await findListedMember(workspace, email))
    throw new Refusal('conflict', `${email} is a member already.`);
  requireRoom((await loadWorkspace(workspace)).members, maxMembers);
  const most = maxMembers * limits.invitationsPerSeat;
  if ((await countInvitations(workspace)) >= most)
    throw new Refusal('conflict', `A workspace has at most ${most} open invitations. Withdraw one first.`);
  return audited(admin, { action: 'invitation.created', subject: email, details: { role } }, async () => {
    await removeInvitations(workspace, { email });
    return storeInvitation(publicUrl, { ...ownerOf(admin), email, role });
  });
}

export async function getInvitations(admin: Member, query: PageQuery): Promise<Page<Invitation>> {
  requireAdmin(admin);
  const { items, next } = await listInvitations(admin.workspace, query);
  return { items: items.map(viewOf), next };
}

export async function withdrawInvitation(admin: Member, id: string): Promise<void> {
  requireAdmin(admin);
  const invitation = await findInvitation(admin.workspace, id);
  if (!invitation) throw notFound(`invitation "${id}"`);
  await audited(admin, { action: 'invitation.withdrawn', subject: invitation.email ?? id }, () =>
    removeInvitations(admin.workspace, { _id: id }),
  );
}
