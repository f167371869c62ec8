import { z } from 'zod';
import { withHint, withLabel } from '../../schemas/hints.ts';
import { phrase } from '../../schemas/phrase.ts';
import { GoogleApi } from '../google/api.ts';
import { collectPages, listLimit } from '../paging.ts';
import { readTool } from '../service.ts';
import { calendar, EventList, eventShape, eventsPath, showEvent, Time, timezone } from './events.ts';
import { isoOf, readRange } from './times.ts';

export const rangeFields = {
  from: Time.apply(
    withHint,
    phrase('Such as 2027-07-05 or 2027-07-05T09:00.', 'Etwa 2027-07-05 oder 2027-07-05T09:00.'),
  ),
  to: Time.apply(withHint, phrase('A date includes that day.', 'Ein Datum schließt den Tag ein.')).apply(
    withLabel,
    phrase('To', 'Bis'),
  ),
  timezone,
};

export const listEvents = readTool({
  description: phrase(
    'Lists the events of a period, earliest first, with each date of a series on its own.',
    'Listet die Termine eines Zeitraums auf, den frühesten zuerst und jeden Termin einer Serie einzeln.',
  ),
  input: z.strictObject({
    ...rangeFields,
    calendar,
    query: z
      .string()
      .max(1000)
      .optional()
      .apply(
        withHint,
        phrase(
          'Words in the title, description, place or guests.',
          'Wörter in Titel, Beschreibung, Ort oder Gästeliste.',
        ),
      ),
    limit: listLimit(100),
  }),
  result: `{ items: [${eventShape}], complete }`,
  async read(input, context) {
    const api = new GoogleApi(context);
    const zone = input.timezone ?? context.timezone;
    const { from, to } = readRange(input, zone);
    const query = {
      timeMin: isoOf(from),
      timeMax: isoOf(to),
      q: input.query,
      singleEvents: true,
      orderBy: 'startTime',
    };
    return collectPages(input.limit, async (pageToken) => {
      const page = await api.fetch(EventList, {
        path: eventsPath(input.calendar),
        query: { ...query, pageToken },
      });
      return { items: page.items.map((event) => showEvent(event, zone)), next: page.nextPageToken };
    });
  },
});
