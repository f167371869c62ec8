import { escapeHidden } from '../../schemas/hidden-text.ts';
import { limits } from '../../schemas/limits.ts';
import type { Page, PageQuery } from '../../schemas/paging.ts';
import { joinPhrases, phrase, phraseOf } from '../../schemas/phrase.ts';
import type { Invitation, InvitationRequest, NewInvitation } from '../../schemas/workspaces/invitations.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { findAccount } from '../../store/accounts/accounts.ts';
import { newId } from '../../store/ids.ts';
import {
  countInvitations,
  findInvitation,
  insertInvitation,
  listInvitations,
  removeInvitations,
  type InvitationRecord,
} from '../../store/workspaces/invitations.ts';
import type { KeyRecord } from '../../store/workspaces/keys.ts';
import { findListedMember } from '../../store/workspaces/members.ts';
import { loadWorkspace } from '../../store/workspaces/workspaces.ts';
import { notFound, Refusal } from '../errors.ts';
import type { Mail, Mailer } from '../mailer.ts';
import { countAttempt } from '../rate-limit.ts';
import type { ApiServices } from '../services.ts';
import { ownerOf, requireAdmin } from './access.ts';
import { audited } from './audit.ts';
import { lineageOf } from './keys.ts';
import { requireRoom } from './roster.ts';
import { loadSettings } from './settings.ts';
import { hashOf, newToken } from './tokens.ts';

export const joinPath = '/join';

function viewOf({ _id, email, role, expiresAt }: InvitationRecord): Invitation {
  return { id: _id, email: email ?? '', role, expiresAt: expiresAt.toISOString() };
}

type Offer = Pick<InvitationRecord, 'workspace' | 'owner' | 'email' | 'role' | 'mailed' | 'makerKeys'>;

export async function storeInvitation(publicUrl: string, offer: Offer): Promise<Required<NewInvitation>> {
  const token = newToken();
  const expiresAt = new Date(Date.now() + limits.invitationDays * 24 * 3600_000);
  const record = { _id: newId('inv'), ...offer, hash: hashOf(token), expiresAt };
  await insertInvitation(record);
  return { ...viewOf(record), url: `${publicUrl}${joinPath}/${token}` };
}

/** The workspace's name comes last and on one line, since anyone can choose it. */
function invitationMail(url: string, workspaceName: string): Mail {
  const [days, name] = [limits.invitationDays, escapeHidden(workspaceName.replace(/\s+/g, ' '))];
  const paragraphs = [
    phrase(
      `You are invited to a workspace of Stellwerk. Join it here, within ${days} days:\n${url}`,
      `Sie sind in einen Arbeitsbereich von Stellwerk eingeladen. Treten Sie hier innerhalb von ${days} Tagen bei:\n${url}`,
    ),
    phrase(
      'Pass this link on to nobody: its holder can act under your email. If you expect no invitation, ignore it.',
      'Geben Sie diesen Link nicht weiter: Wer ihn hat, kann unter Ihrer Adresse handeln. Falls Sie keine Einladung erwarten, ignorieren Sie diese E-Mail.',
    ),
    phrase(
      `The workspace calls itself "${name}".`,
      `Der Arbeitsbereich trägt den selbst gewählten Namen „${name}“.`,
    ),
  ];
  return {
    subject: phrase('You are invited to Stellwerk', 'Ihre Einladung zu Stellwerk'),
    text: joinPhrases(paragraphs, '\n\n'),
  };
}

/** The link goes to the mailbox alone, so whoever opens it proves the email. If the mail fails, an earlier link stays. */
export async function mailInvitation(
  mailer: Mailer,
  publicUrl: string,
  { workspace, owner, email, role, makerKeys }: Offer,
): Promise<Invitation> {
  await countAttempt(
    `invite/${owner}`,
    limits.invitationMailsPerAdmin,
    phrase('invitation mails', 'Einladungen per E-Mail'),
  );
  await countAttempt(
    `invite/${owner}/${String(email)}`,
    limits.invitationMailsPerEmail,
    phrase('invitation mails for this email', 'Einladungen an diese Adresse'),
  );
  const { name } = await loadSettings(workspace);
  const { url, ...invitation } = await storeInvitation(publicUrl, {
    workspace,
    owner,
    email,
    role,
    makerKeys,
    mailed: true,
  });
  const [invitee, inviter] = await Promise.all([
    findAccount({ email: invitation.email }),
    findListedMember(workspace, owner),
  ]);
  const language = invitee?.language ?? inviter?.language ?? 'en';
  try {
    await mailer.send(invitation.email, language, invitationMail(url, name));
  } catch (error) {
    await removeInvitations(workspace, { _id: invitation.id });
    throw new Refusal(
      'conflict',
      joinPhrases(
        [phrase('No invitation was made.', 'Es wurde keine Einladung erstellt.'), phraseOf(error)],
        ' ',
      ),
    );
  }
  await removeInvitations(workspace, { email, _id: { $lt: invitation.id } });
  return invitation;
}

/** A new link for an email replaces the one before. */
export async function invite(
  { publicUrl, maxMembers, mailer }: ApiServices,
  admin: Member,
  { email, role }: InvitationRequest,
  key?: KeyRecord,
): Promise<NewInvitation> {
  requireAdmin(admin);
  if (key?.expiresAt) {
    throw new Refusal(
      'forbidden',
      phrase(
        'This key expires, and a member that it invited would outlast it. Invite in the app, or with a key that does not expire.',
        'Dieser Schlüssel läuft ab, ein mit ihm eingeladenes Mitglied bliebe aber. Laden Sie in der App ein, oder mit einem Schlüssel ohne Ablaufdatum.',
      ),
    );
  }
  const { workspace } = admin;
  if (await findListedMember(workspace, email))
    throw new Refusal('conflict', phrase(`${email} is a member already.`, `${email} ist schon Mitglied.`));
  requireRoom((await loadWorkspace(workspace)).members, maxMembers);
  const most = maxMembers * limits.invitationsPerSeat;
  if ((await countInvitations(workspace)) >= most)
    throw new Refusal(
      'conflict',
      phrase(
        `A workspace has at most ${most} open invitations. Withdraw one first.`,
        `Ein Arbeitsbereich kann höchstens ${most} offene Einladungen haben. Ziehen Sie zuerst eine zurück.`,
      ),
    );
  return audited(admin, { action: 'invitation.created', subject: email, details: { role } }, async () => {
    const offer = { ...ownerOf(admin), email, role, makerKeys: lineageOf(key) };
    if (mailer) return mailInvitation(mailer, publicUrl, offer);
    await removeInvitations(workspace, { email });
    return storeInvitation(publicUrl, offer);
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
  if (!invitation) throw notFound(phrase(`invitation "${id}"`, `Die Einladung „${id}“`));
  await audited(admin, { action: 'invitation.withdrawn', subject: invitation.email ?? id }, () =>
    removeInvitations(admin.workspace, { _id: id }),
  );
}
