import type { Member, Preferences, PreferencesRequest } from '../../schemas/workspaces/members.ts';
import { changeAccount } from '../../store/accounts/accounts.ts';
import { changeWorkspace } from '../../store/workspaces/workspaces.ts';
import { markMembers } from './marks.ts';

function changeOf(before: Preferences, { language, timezone, detected }: PreferencesRequest): Preferences {
  const keepsLanguage = detected && (before.languageChosen === true || before.language === language);
  const keepsZone = detected && before.timezone !== undefined;
  return {
    ...(language && !keepsLanguage && { language, ...(!detected && { languageChosen: true }) }),
    ...(timezone && !keepsZone && { timezone }),
  };
}

/** What the request leaves out stays. */
export async function putPreferences(member: Member, request: PreferencesRequest): Promise<Member> {
  const change = changeOf(member, request);
  if (Object.keys(change).length === 0) return member;
  if (member.account) {
    await changeAccount(member.account, change);
    await markMembers(member.account, change);
  } else {
    await changeWorkspace(member.workspace, ({ members }) => ({
      members: members.map((each) => (each.id === member.id ? { ...each, ...change } : each)),
    }));
  }
  return { ...member, ...change };
}
