import { TimeZone } from '../../schemas/definitions/names.ts';
import { Member, type PreferencesRequest } from '../../schemas/workspaces/members.ts';
import { language, switchLanguage } from '../ui/language.ts';
import { deviceZone } from '../ui/time-zone.ts';
import { call } from './client.ts';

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
  // A browser that cannot tell its zone names one that does not exist.
  const timezone = TimeZone.safeParse(deviceZone).data;
  // The app works without it, and tries again when it is next opened.
  return putPreferences({ language, timezone, detected: true }).catch(() => me);
}
