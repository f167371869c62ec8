import { z } from 'zod';
import { didYouMean } from '../../schemas/check.ts';
import { withHint } from '../../schemas/hints.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import type { CalendarEvent } from '../calendar/events.ts';
import { showSpan } from '../calendar/times.ts';
import { ToolFault } from '../faults.ts';
import { apiPath } from '../http/api.ts';
import { fold, Text, Versioned } from '../microsoft/api.ts';
import type { MailboxApi } from '../microsoft/mailbox.ts';
import { Properties } from '../microsoft/properties.ts';
import { tagOf } from '../watch.ts';
import { eventTimeOf, GraphTime } from './times.ts';

export const calendar = z
  .string()
  .trim()
  .min(1)
  .max(300)
  .default('primary')
  .apply(
    withHint,
    phrase("The name of one of the mailbox's calendars.", 'Der Name eines Kalenders des Postfachs.'),
  );

export async function calendarPathOf(api: MailboxApi, name: string): Promise<string> {
  if (name === 'primary') return `${api.root}/calendar`;
  const Calendar = z.object({ id: z.string(), name: z.string() });
  const { items } = await api.list(Calendar, { path: `${api.root}/calendars`, query: { $top: 100 } });
  const [found, second] = items.filter((each) => fold(each.name) === fold(name));
  if (second)
    throw new ToolFault(
      'refused',
      phrase(
        `several calendars are named "${name}". Rename one in Outlook`,
        `Mehrere Kalender heißen „${name}“. Benennen Sie einen in Outlook um`,
      ),
    );
  if (found) return api.root + apiPath`/calendars/${found.id}`;
  const names = items.map((each) => each.name);
  const remedy = didYouMean(
    name,
    names,
    phrase(
      'For the calendar of a colleague or a room, give "mailbox"',
      'Für den Kalender einer anderen Person oder eines Raums geben Sie „mailbox“ an',
    ),
  );
  throw new ToolFault(
    'refused',
    phrase(
      `there is no calendar "${name}". ${en(remedy)}`,
      `Es gibt keinen Kalender „${name}“. ${de(remedy)}`,
    ),
  );
}

export const eventPath = (api: MailboxApi, id: string) => api.root + apiPath`/events/${id}`;

const EmailAddress = z.object({ address: Text, name: Text });

export const OutlookEvent = Versioned.extend({
  id: z.string(),
  type: z.string(),
  transactionId: Text,
  createdDateTime: z.string(),
  lastModifiedDateTime: z.string(),
  subject: Text,
  body: z.object({ content: Text }).nullish(),
  location: z.object({ displayName: Text }).nullish(),
  webLink: Text,
  isAllDay: z.boolean(),
  isCancelled: z.boolean(),
  start: GraphTime,
  end: GraphTime,
  organizer: z.object({ emailAddress: EmailAddress }).nullish(),
  // Loose, since an update sends the whole list back.
  attendees: z
    .array(z.looseObject({ emailAddress: EmailAddress, status: z.looseObject({ response: Text }).nullish() }))
    .default([]),
  singleValueExtendedProperties: Properties,
});
export type OutlookEvent = z.infer<typeof OutlookEvent>;

export type ShownEvent = z.infer<typeof CalendarEvent>;

const responses = new Map([
  ['organizer', 'accepted'],
  ['accepted', 'accepted'],
  ['tentativelyAccepted', 'tentative'],
  ['declined', 'declined'],
]);

export function showEvent(event: OutlookEvent, zone: string): ShownEvent {
  const { start, end, isAllDay } = event;
  return {
    id: event.id,
    title: event.subject,
    description: event.body?.content.replaceAll('\r\n', '\n').trim() ?? '',
    location: event.location?.displayName ?? '',
    ...showSpan({ start: eventTimeOf(start, isAllDay), end: eventTimeOf(end, isAllDay) }, zone),
    organizer: event.organizer?.emailAddress.address ?? '',
    attendees: event.attendees.map(({ emailAddress, status }) => ({
      email: emailAddress.address,
      response: responses.get(status?.response ?? '') ?? 'needsAction',
    })),
    url: event.webLink,
    updatedAt: new Date(event.lastModifiedDateTime).toISOString(),
  };
}

/** The same as long as nothing changes that a workflow sees, in whichever zone the event is shown. */
export function digestOf({
  title,
  description,
  location,
  allDay,
  start,
  end,
  attendees,
}: ShownEvent): string {
  const guests = attendees.map(({ email, response }) => `${fold(email)} ${response}`).sort();
  return tagOf(
    JSON.stringify([title, description, location, allDay, Date.parse(start), Date.parse(end), guests]),
  );
}
