import type { Person } from '../../schemas/accounts/accounts.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { InvitationOffer } from '../../schemas/workspaces/invitations.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import {
  findInvitationByHash,
  removeInvitations,
  type InvitationRecord,
} from '../../store/workspaces/invitations.ts';
import { findMember } from '../../store/workspaces/members.ts';
import { changeWorkspace, findWorkspacesOf, loadWorkspace } from '../../store/workspaces/workspaces.ts';
import { clearBelongings } from '../administration/member-removal.ts';
import { Refusal } from '../errors.ts';
import type { ApiServices } from '../services.ts';
import { mayInvite, ownerOf } from '../workspaces/access.ts';
import { audited } from '../workspaces/audit.ts';
import { areKeysInForce } from '../workspaces/authentication.ts';
import { mailInvitation } from '../workspaces/invitations.ts';
import { requireRoom, withMember } from '../workspaces/roster.ts';
import { loadSettings } from '../workspaces/settings.ts';
import { hashOf } from '../workspaces/tokens.ts';
import { markAsVerified } from './marks.ts';
import { memberIdOf } from './membership.ts';
import type { AccountSettings } from './settings.ts';

export type JoinServices = Pick<ApiServices, 'maxMembers' | 'mailer' | 'publicUrl'>;

const usedUp = () =>
  new Refusal(
    'not_found',
    phrase(
      'This invitation was used or withdrawn, or has expired. Ask for a new link.',
      'Diese Einladung wurde schon benutzt oder zurückgezogen, oder sie ist abgelaufen. Bitten Sie um einen neuen Link.',
    ),
  ).coded('link_expired');

/** A link is good only while its maker could make it again. */
async function findOpenInvitation(token: string): Promise<InvitationRecord | undefined> {
  const invitation = await findInvitationByHash(hashOf(token));
  if (invitation && !(await areKeysInForce(invitation.workspace, invitation.makerKeys))) return undefined;
  const inviter = invitation && (await findMember(invitation.workspace, invitation.owner));
  return inviter && mayInvite(inviter) && (invitation.email !== null || !inviter.account)
    ? invitation
    : undefined;
}

export async function maySignUp(
  { isSignUpOpen }: AccountSettings,
  email: string,
  token?: string,
): Promise<boolean> {
  if (isSignUpOpen) return true;
  const invitation = token === undefined ? undefined : await findOpenInvitation(token);
  return invitation !== undefined && (invitation.email ?? email) === email && makesAccounts(invitation);
}

/** Everyone is an admin in their personal workspace, so a person who has left could otherwise let others in. */
async function makesAccounts({ workspace: id, owner }: InvitationRecord): Promise<boolean> {
  const workspace = await loadWorkspace(id);
  if (workspace.first) return true;
  const account = workspace.members.find((member) => member.id === owner)?.account;
  return account !== undefined && (await findWorkspacesOf(account)).some(({ first }) => first);
}

export async function getOffer(token: string): Promise<InvitationOffer> {
  const invitation = await findOpenInvitation(token);
  if (!invitation) throw usedUp();
  const { workspace, email, role } = invitation;
  return { workspace: (await loadSettings(workspace)).name, email, role };
}

/** Refuses what `join` would refuse, before an account is made for it. */
export async function checkInvitation(
  { maxMembers, mailer, publicUrl }: JoinServices,
  { email, unverified }: Pick<Person, 'email' | 'unverified'>,
  token: string,
) {
  const invitation = await findOpenInvitation(token);
  if (!invitation) throw usedUp();
  const workspace = await loadWorkspace(invitation.workspace);
  if (invitation.email === null) return { invitation, workspace };
  if (invitation.email !== email)
    throw new Refusal(
      'forbidden',
      phrase(
        `This invitation is for ${invitation.email}, and not for ${email}.`,
        `Diese Einladung gilt für ${invitation.email}, nicht für ${email}.`,
      ),
    ).coded('other_email');
  requireRoom(workspace.members, maxMembers);
  // This link was made before there was a mail server, so its maker has seen it.
  if (mailer && unverified && !invitation.mailed) {
    await mailInvitation(mailer, publicUrl, invitation);
    throw new Refusal(
      'forbidden',
      phrase(
        `A new link was mailed to ${email}. Go on with that one.`,
        `Ein neuer Link ist per E-Mail an ${email} unterwegs. Fahren Sie mit ihm fort.`,
      ),
    ).coded('link_mailed');
  }
  return { invitation, workspace };
}

export async function join(services: JoinServices, person: Person, token: string): Promise<Member> {
  const { id: account, name, email, preferences } = person;
  const { invitation, workspace } = await checkInvitation(services, person, token);
  const isFirstAdmin = invitation.email === null;
  // A mailed link proves the mailbox. The first admin's link comes from the operator, who vouches for its holder.
  const isProof = isFirstAdmin || invitation.mailed;
  if (isProof && person.unverified) await markAsVerified(account);
  const unverified = isProof ? undefined : person.unverified;
  const id = isFirstAdmin ? invitation.owner : memberIdOf(workspace, person);
  const member = {
    id,
    workspace: workspace._id,
    name,
    email,
    role: invitation.role,
    account,
    unverified,
    ...preferences,
  };
  const hasPersonal = (await findWorkspacesOf(account)).some((each) => each.account === account);
  // In case that their removal broke off halfway.
  if (!workspace.members.some((other) => other.id === id)) await clearBelongings(ownerOf(member));

  await audited(member, { action: 'member.joined', subject: email, details: { id, role: member.role } }, () =>
    changeWorkspace(workspace._id, ({ members }) => {
      if (members.some((other) => other.id !== id && [other.email, other.formerEmail].includes(email)))
        throw new Refusal(
          'conflict',
          phrase(`${email} is a member already.`, `${email} ist schon Mitglied.`),
        );
      if (!isFirstAdmin) return { members: withMember(members, member, services.maxMembers) };
      const admin = members.find((other) => other.id === id);
      if (!admin || admin.account) throw usedUp();
      // Definitions that name the admin's email so far keep working.
      const claimed = {
        ...admin,
        ...preferences,
        name,
        email,
        account,
        formerEmail: admin.email === email ? undefined : admin.email,
      };
      return {
        members: members.map((other) => (other === admin ? claimed : other)),
        ...(!hasPersonal && { account }),
      };
    }),
  );
  await removeInvitations(workspace._id, { email: invitation.email });
  return member;
}
