import { z } from 'zod';
import { TimeZone } from '../../schemas/definitions/names.ts';
import { withHint } from '../../schemas/hints.ts';
import { phrase } from '../../schemas/phrase.ts';
import { apiPath } from '../http/api.ts';
import { EventTime, showSpan } from './times.ts';

export const CalendarId = z.string().trim().min(1).max(300);
export const calendar = CalendarId.default('primary').apply(
  withHint,
  phrase("The id from the calendar's settings.", 'Die ID aus den Einstellungen des Kalenders.'),
);
export const timezone = TimeZone.optional().apply(
  withHint,
  phrase(
    "For times without an offset. By default the workflow's.",
    'Für Zeiten ohne UTC-Abweichung. Ohne Angabe die Zeitzone des Workflows.',
  ),
);
export const Time = z.string().max(100);

export const eventsPath = (calendar: string) => apiPath`/calendar/v3/calendars/${calendar}/events`;
export const eventPath = (calendar: string, id: string) => eventsPath(calendar) + apiPath`/${id}`;

/** Of a cancelled event Google promises only the id. */
export const GoogleEvent = z.object({
  id: z.string(),
  etag: z.string().default(''),
  status: z.string().default('confirmed'),
  created: z.string().default(''),
  updated: z.string().default(''),
  summary: z.string().default(''),
  description: z.string().default(''),
  location: z.string().default(''),
  htmlLink: z.string().default(''),
  start: EventTime.default({}),
  end: EventTime.default({}),
  organizer: z.object({ email: z.string().optional() }).optional(),
  // Loose, since an update sends the whole list back.
  attendees: z
    .array(z.looseObject({ email: z.string().default(''), responseStatus: z.string().optional() }))
    .default([]),
  extendedProperties: z.object({ private: z.record(z.string(), z.string()).optional() }).optional(),
});
export type GoogleEvent = z.infer<typeof GoogleEvent>;

export const EventList = z.object({
  items: z.array(GoogleEvent).default([]),
  nextPageToken: z.string().optional(),
  nextSyncToken: z.string().optional(),
});

/** A property holds 1,024 characters. */
const replacedKept = 20;

/** What Stellwerk has noted on the event: the key of its latest write, and the versions that its writes replaced. */
export function marksOf({ id, extendedProperties }: GoogleEvent) {
  const { stellwerkWrite = '', stellwerkReplaced, stellwerkEvent } = extendedProperties?.private ?? {};
  // A copy, or a date that leaves its series, takes the properties along.
  const replaced = stellwerkEvent === id ? stellwerkReplaced?.split(' ') : undefined;
  return { write: stellwerkWrite, replaced: replaced ?? [] };
}

export function marking(write: string, old?: GoogleEvent) {
  const stellwerkReplaced = old && [...marksOf(old).replaced, old.updated].slice(-replacedKept).join(' ');
  return {
    extendedProperties: { private: { stellwerkWrite: write, stellwerkReplaced, stellwerkEvent: old?.id } },
  };
}

export const CalendarEvent = z.object({
  id: z.string(),
  title: z.string(),
  description: z.string(),
  location: z.string(),
  allDay: z.boolean(),
  start: z.string().describe('A time with its offset, or the first day.'),
  end: z.string().describe('A time with its offset, or the last day.'),
  organizer: z.string(),
  attendees: z
    .array(z.object({ email: z.string(), response: z.string() }))
    .describe('Each `{ email, response }`: `needsAction`, `accepted`, `tentative` or `declined`.'),
  url: z.string(),
  updatedAt: z.string(),
});

export const eventShape = `{ ${Object.keys(CalendarEvent.shape).join(', ')} }`;

/** Without `zone`, times are in that of the calendar. */
export function showEvent(event: GoogleEvent, zone?: string): z.infer<typeof CalendarEvent> {
  return {
    id: event.id,
    title: event.summary,
    description: event.description,
    location: event.location,
    ...showSpan(event, zone),
    organizer: event.organizer?.email ?? '',
    attendees: event.attendees.map(({ email, responseStatus = 'needsAction' }) => ({
      email,
      response: responseStatus,
    })),
    url: event.htmlLink,
    updatedAt: event.updated,
  };
}
