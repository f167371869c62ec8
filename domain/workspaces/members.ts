import type { Page, PageQuery } from '../../schemas/paging.ts';
import { inLanguage, phrase } from '../../schemas/phrase.ts';
import type {
  Member,
  MemberRequest,
  ServiceAccount,
  ServiceAccountRequest,
} from '../../schemas/workspaces/members.ts';
import { pageFrom } from '../../store/database.ts';
import { newId } from '../../store/ids.ts';
import { removeInvitations } from '../../store/workspaces/invitations.ts';
import type { KeyRecord } from '../../store/workspaces/keys.ts';
import { findListedMember, membersOf } from '../../store/workspaces/members.ts';
import { changeWorkspace, loadWorkspace, type MemberRecord } from '../../store/workspaces/workspaces.ts';
import { notFound } from '../errors.ts';
import type { ApiServices } from '../services.ts';
import { handleOf, oversees, requireAdmin } from './access.ts';
import { audited } from './audit.ts';
import { createKey } from './keys.ts';
import { keepingAnAdmin, withMember } from './roster.ts';

function shownTo(viewer: Member, member: Member): Member {
  const { account, monthlyLimitEur, language, languageChosen, timezone, ...forColleagues } = member;
  return oversees(viewer, member.id) ? member : forColleagues;
}

export async function getMembers(viewer: Member, query: PageQuery): Promise<Page<Member>> {
  const members = membersOf(await loadWorkspace(viewer.workspace)).map((member) => shownTo(viewer, member));
  return pageFrom(members, query, ({ id }) => id);
}

export async function getMember(viewer: Member, idOrEmail: string): Promise<Member> {
  const member = await findListedMember(viewer.workspace, idOrEmail);
  if (!member) throw notFound(phrase(`member "${idOrEmail}"`, `Das Mitglied „${idOrEmail}“`));
  return shownTo(viewer, member);
}

export async function changeMember(
  admin: Member,
  idOrEmail: string,
  request: MemberRequest,
): Promise<Member> {
  requireAdmin(admin);
  const target = await getMember(admin, idOrEmail);
  const changed = ({ role, monthlyLimitEur, ...rest }: MemberRecord): MemberRecord => ({
    ...rest,
    role: request.role ?? role,
    monthlyLimitEur:
      request.monthlyLimitEur === null ? undefined : (request.monthlyLimitEur ?? monthlyLimitEur),
  });
  const details = { ...request, before: { role: target.role, monthlyLimitEur: target.monthlyLimitEur } };
  await audited(admin, { action: 'member.changed', subject: handleOf(target), details }, () =>
    changeWorkspace(admin.workspace, ({ members }) => ({
      members: keepingAnAdmin(
        members,
        members.map((member) => (member.id === target.id ? changed(member) : member)),
      ),
    })),
  );
  if (request.role === 'user') await removeInvitations(admin.workspace, { owner: target.id });
  return getMember(admin, target.id);
}

export async function createServiceAccount(
  { maxMembers }: ApiServices,
  admin: Member,
  request: ServiceAccountRequest,
  maker?: KeyRecord,
): Promise<ServiceAccount> {
  requireAdmin(admin);
  const member = { id: newId('mem'), workspace: admin.workspace, ...request };
  await audited(admin, { action: 'member.added', subject: member.id, details: request }, () =>
    changeWorkspace(admin.workspace, ({ members }) => ({ members: withMember(members, member, maxMembers) })),
  );
  const name = inLanguage(phrase('First key', 'Erster Schlüssel'), admin.language ?? 'en');
  const { key } = await createKey(admin, { name, member: member.id }, maker);
  return { id: member.id, key };
}
