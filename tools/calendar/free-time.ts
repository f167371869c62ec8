import { Interval } from 'luxon';
import { z } from 'zod';
import { withHint } from '../../schemas/hints.ts';
import { own } from '../../schemas/json.ts';
import { phrase } from '../../schemas/phrase.ts';
import { ToolFault, withRemedy } from '../faults.ts';
import { GoogleApi, wasGranted } from '../google/api.ts';
import { readTool } from '../service.ts';
import { CalendarId } from './events.ts';
import { findGaps, gapFields } from './gaps.ts';
import { rangeFields } from './list.ts';
import { isoOf } from './times.ts';

const Input = z.strictObject({
  ...rangeFields,
  calendars: z
    .union([CalendarId, z.array(CalendarId).min(1).max(50)])
    .default('primary')
    .apply(
      withHint,
      phrase(
        "Ids of calendars or addresses of colleagues. One's own is `primary`.",
        'IDs von Kalendern oder Adressen anderer Personen. Der eigene heißt `primary`.',
      ),
    ),
  ...gapFields,
});

const FreeBusy = z.object({
  calendars: z.record(
    z.string(),
    z.object({
      busy: z
        .array(z.object({ start: z.iso.datetime({ offset: true }), end: z.iso.datetime({ offset: true }) }))
        .default([]),
      errors: z.array(z.object({ reason: z.string() })).default([]),
    }),
  ),
});

export const findFreeTime = readTool({
  description: phrase(
    'Finds the periods in which all of the given calendars are free.',
    'Findet die Zeiten, in denen alle angegebenen Kalender frei sind.',
  ),
  input: Input,
  result: '{ items: [{ start, end, minutes }] }',
  read(input, context) {
    const zone = input.timezone ?? context.timezone;
    return findGaps(input, zone, async ({ from, to }) => {
      const ids = [input.calendars].flat();
      const json = { timeMin: isoOf(from), timeMax: isoOf(to), items: ids.map((id) => ({ id })) };
      const request = { method: 'POST', path: '/calendar/v3/freeBusy', json };
      const { calendars } = await new GoogleApi(context).fetch(FreeBusy, request);
      return ids.flatMap((id) => {
        const found = own(calendars, id) ?? own(calendars, id.toLowerCase());
        // Google shows a calendar that it cannot read as one without appointments.
        if (!found || found.errors.length) {
          const reason = found?.errors[0]?.reason ?? 'notFound';
          const remedy = wasGranted(context.account, 'calendar.freebusy')
            ? phrase(
                'This connection may see only your own calendars, so connect it again',
                'Diese Verbindung darf nur Ihre eigenen Kalender sehen. Stellen Sie sie unter „Werkzeuge“ neu her',
              )
            : undefined;
          throw new ToolFault(
            'refused',
            withRemedy(
              phrase(
                `Google does not say when "${id}" is free (${reason})`,
                `Google gibt keine Auskunft, wann „${id}“ frei ist (${reason})`,
              ),
              remedy,
            ),
          );
        }
        return found.busy.map(({ start, end }) => Interval.fromISO(`${start}/${end}`, { zone }));
      });
    });
  },
});
