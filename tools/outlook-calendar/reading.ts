import { DateTime, Interval } from 'luxon';
import { z } from 'zod';
import { withHint } from '../../schemas/hints.ts';
import { limits } from '../../schemas/limits.ts';
import { de, en, phrase, verbatim } from '../../schemas/phrase.ts';
import { eventShape } from '../calendar/events.ts';
import { findGaps, gapFields } from '../calendar/gaps.ts';
import { rangeFields } from '../calendar/list.ts';
import { isoOf, momentOf, readRange } from '../calendar/times.ts';
import { ToolFault } from '../faults.ts';
import { fold, pageOf, Text } from '../microsoft/api.ts';
import { fetchOwnAddress, targetOf } from '../microsoft/connect.ts';
import { mailbox, MailboxAddress, MailboxApi } from '../microsoft/mailbox.ts';
import { listLimit } from '../paging.ts';
import { readTool } from '../service.ts';
import { calendar, calendarPathOf, OutlookEvent, showEvent } from './events.ts';
import { eventTimeOf, graphTimeOf, GraphTime } from './times.ts';

export const listEvents = readTool({
  description: phrase(
    'Lists the events of a period, earliest first, with each date of a series on its own.',
    'Listet die Termine eines Zeitraums auf, den frühesten zuerst und jeden Termin einer Serie einzeln.',
  ),
  input: z.strictObject({
    ...rangeFields,
    calendar,
    mailbox,
    query: z
      .string()
      .max(1000)
      .default('')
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
    const api = new MailboxApi(context, input.mailbox);
    const zone = input.timezone ?? context.timezone;
    const { from, to } = readRange(input, zone);
    const startOf = ({ start, isAllDay }: OutlookEvent) => momentOf(eventTimeOf(start, isAllDay), zone).at;
    const endOf = ({ end, isAllDay }: OutlookEvent) => momentOf(eventTimeOf(end, isAllDay), zone).at;
    // Graph matches whole days by the zone in which they were entered, so it is asked for a day more on each side.
    const query = {
      startDateTime: isoOf(from.minus({ days: 1 })),
      endDateTime: isoOf(to.plus({ days: 1 })),
      $orderby: 'start/dateTime',
      $top: 100,
    };
    const { items, complete } = await api.list(
      OutlookEvent,
      { path: `${await calendarPathOf(api, input.calendar)}/calendarView`, query },
      input.limit,
      (event) =>
        !event.isCancelled &&
        startOf(event) < to &&
        (endOf(event) > from || startOf(event) >= from) &&
        hasWords(event, input.query),
    );
    items.sort((a, b) => startOf(a).toMillis() - startOf(b).toMillis());
    return { items: items.map((event) => showEvent(event, zone)), complete };
  },
});

/** Graph cannot search a period. */
function hasWords({ subject, body, location, attendees }: OutlookEvent, query: string): boolean {
  const guests = attendees.flatMap(({ emailAddress }) => [emailAddress.address, emailAddress.name]);
  const text = fold([subject, body?.content, location?.displayName, ...guests].join(' '));
  return fold(query)
    .split(/\s+/)
    .every((word) => text.includes(word));
}

const Whose = z.union([z.literal('primary'), MailboxAddress]);

const Schedule = z.object({
  scheduleId: z.string(),
  scheduleItems: z.array(z.object({ status: Text, start: GraphTime, end: GraphTime })).nullish(),
  error: z.object({ message: Text }).nullish(),
});

const freeStatuses = ['free', 'workingElsewhere'];

export const findFreeTime = readTool({
  description: phrase(
    'Finds the periods in which all of the given people and rooms are free.',
    'Findet die Zeiten, in denen alle angegebenen Personen und Räume frei sind.',
  ),
  input: z.strictObject({
    ...rangeFields,
    calendars: z
      .union([Whose, z.array(Whose).min(1).max(limits.calendarsPerOutlookSearch)])
      .default('primary')
      .apply(
        withHint,
        phrase(
          "Addresses of colleagues or rooms. One's own is `primary`.",
          'Adressen von Personen oder Räumen. Die eigene heißt `primary`.',
        ),
      ),
    ...gapFields,
  }),
  result: '{ items: [{ start, end, minutes }] }',
  read(input, context) {
    const api = new MailboxApi(context, undefined);
    const zone = input.timezone ?? context.timezone;
    const instantOf = (time: GraphTime) => momentOf(eventTimeOf(time), zone).at;
    return findGaps(input, zone, async ({ from, to }) => {
      const own = targetOf(context, 'mailbox') ?? (await fetchOwnAddress(context));
      const schedules = [input.calendars].flat().map((whose) => (whose === 'primary' ? own : whose));
      const json = {
        schedules,
        startTime: graphTimeOf({ at: from.toUTC(), allDay: false }),
        // Graph refuses a period that is shorter than its slots of half an hour.
        endTime: graphTimeOf({ at: DateTime.max(to, from.plus({ hours: 1 })).toUTC(), allDay: false }),
      };
      const request = { method: 'POST', path: `${api.root}/calendar/getSchedule`, json };
      const { value } = await api.fetch(pageOf(Schedule), request);
      return schedules.flatMap((address) => {
        const { scheduleItems, error } = value.find(({ scheduleId }) => fold(scheduleId) === address) ?? {};
        if (error || !scheduleItems) {
          const reason = error ? verbatim(error.message.slice(0, 200)) : phrase('no answer', 'keine Antwort');
          throw new ToolFault(
            'refused',
            phrase(
              `Microsoft does not say when "${address}" is free (${en(reason)})`,
              `Microsoft gibt keine Auskunft, wann „${address}“ frei ist (${de(reason)})`,
            ),
          );
        }
        return scheduleItems
          .filter(({ status }) => !freeStatuses.includes(status))
          .map(({ start, end }) => Interval.fromDateTimes(instantOf(start), instantOf(end)));
      });
    });
  },
});
