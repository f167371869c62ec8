import { Member, type PreferencesRequest } from '../../schemas/workspaces/members.ts';
import { language, switchLanguage } from '../ui/language.ts';
import { call } from './client.ts';

export const browserZone = Intl.DateTimeFormat().resolvedOptions().timeZone;

export const putPreferences = (body: PreferencesRequest): Promise<Member> =>
  call('PUT', '/me/preferences', Member, { body });

let isAligned = false;

/**
 * Takes over a language that was chosen on another device, or else tells the server what this browser uses.
 * It does so only as the app opens, since a later reload would interrupt the person's work.
 */
export async function alignPreferences(me: Member): Promise<Member> {
  if (isAligned) return me;
  isAligned = true;
  if (me.languageChosen && me.language && me.language !== language) switchLanguage(me.language);
  if (me.language === language && me.timezone) return me;
  // The app works without it, and tries again when it is next opened.
  return putPreferences({ language, timezone: browserZone, detected: true }).catch(() => me);
}
