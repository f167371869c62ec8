import { DateTime } from 'luxon';
import { describeEuros, toMicro } from '../../schemas/credit/euros.ts';
import { translatorFor, type Reader } from '../../schemas/waits/reader.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { loadSettings } from './settings.ts';

/** How a member reads what reaches them outside the app. */
export async function readerOf({ workspace, language = 'en', timezone }: Member): Promise<Reader> {
  const zone = timezone ?? (await loadSettings(workspace)).timezone;
  const t = translatorFor({ language });
  const timeFormat = t('yyyy-MM-dd HH:mm ZZZZ', "dd.MM.yyyy, HH:mm 'Uhr' ZZZZ");
  return {
    language,
    formatTime: (instant) => DateTime.fromISO(instant, { zone, locale: language }).toFormat(timeFormat),
    formatEuros: (euros) => describeEuros(toMicro(euros), language),
  };
}
