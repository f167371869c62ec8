import { DateTime } from 'luxon';
import { inLanguage, phrase } from '../../schemas/phrase.ts';
import { plainReader } from '../../schemas/waits/plain-reader.ts';
import type { Reader } from '../../schemas/waits/reader.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { loadSettings } from './settings.ts';

/** How a member reads what reaches them outside the app. */
export async function readerOf({ workspace, language = 'en', timezone }: Member): Promise<Reader> {
  const zone = timezone ?? (await loadSettings(workspace)).timezone;
  const timeFormat = inLanguage(phrase('yyyy-MM-dd HH:mm ZZZZ', "dd.MM.yyyy, HH:mm 'Uhr' ZZZZ"), language);
  return {
    language,
    formatTime: (instant) => DateTime.fromISO(instant, { zone, locale: language }).toFormat(timeFormat),
    formatEuros(euros) {
      const german = euros.toLocaleString('de', { minimumFractionDigits: 2, maximumFractionDigits: 6 });
      return inLanguage(phrase(plainReader.formatEuros(euros), `${german} €`), language);
    },
  };
}
