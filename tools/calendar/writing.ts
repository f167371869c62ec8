import { z } from 'zod';
import { withHint } from '../../schemas/hints.ts';
import { phrase } from '../../schemas/phrase.ts';
import { ToolFault } from '../faults.ts';
import { GoogleApi } from '../google/api.ts';
import { parseAnswer } from '../http/api.ts';
import { Recipients } from '../mail/addresses.ts';
import { alreadyDone, writeTool, type ReadContext, type WriteTrace } from '../service.ts';
import {
  calendar,
  eventPath,
  eventShape,
  eventsPath,
  GoogleEvent,
  marking,
  marksOf,
  showEvent,
  Time,
  timezone,
} from './events.ts';
import { requireSameLastWrite } from './last-write.ts';
import { momentOf, readEnd, readMoment, spanOf, usualEnd } from './times.ts';

const title = z.string().trim().min(1).max(1000);
const start = Time.apply(
  withHint,
  phrase(
    'Such as 2027-07-05T09:00. A date alone makes an all-day event.',
    'Etwa 2027-07-05T09:00. Ein Datum allein ergibt einen ganztägigen Termin.',
  ),
);
const details = {
  // Google cuts a longer one off without a word.
  description: z.string().max(8000).optional().meta({ contentMediaType: 'text/html' }),
  location: z.string().max(1000).optional(),
  timezone,
  calendar,
  notify: z
    .boolean()
    .default(true)
    .apply(
      withHint,
      phrase(
        'Whether Google mails the guests. Without the mail, the event may never reach their calendars, above all outside Google.',
        'Ob Google den Gästen eine E-Mail sendet. Ohne sie erreicht der Termin ihre Kalender womöglich nie, vor allem außerhalb von Google.',
      ),
    ),
};
const notifying = (notify: boolean) => ({ sendUpdates: notify ? 'all' : 'none' });

const NewEvent = z.strictObject({
  title,
  start,
  end: Time.optional().apply(
    withHint,
    phrase(
      'For an all-day event its last day. By default it takes an hour, or one day.',
      'Bei einem ganztägigen Termin der letzte Tag. Ohne Angabe dauert er eine Stunde oder einen Tag.',
    ),
  ),
  attendees: Recipients.optional().apply(
    withHint,
    phrase('The addresses of guests.', 'Die Adressen der Gäste.'),
  ),
  ...details,
});

export const createEvent = writeTool({
  description: phrase(
    'Creates an event and invites its guests.',
    'Legt einen Termin an und lädt die Gäste ein.',
  ),
  input: NewEvent,
  result: eventShape,
  destinations: ['calendar', 'attendees'],
  recovery: 'repeat',
  async prepare(input, context) {
    // Google does not promise to notice every id that is used twice, so a repeat looks first.
    const made = context.isRepeat && (await findCreated(input, context));
    if (made) return alreadyDone(made);
    const zone = input.timezone ?? context.timezone;
    const start = readMoment('start', input.start, zone);
    const json = {
      id: context.idempotencyKey,
      summary: input.title,
      description: input.description,
      location: input.location,
      ...spanOf(start, input.end === undefined ? usualEnd(start) : readEnd('end', input.end, zone)),
      attendees: input.attendees?.map(({ address }) => ({ email: address })),
      ...marking(context.idempotencyKey),
    };
    const request = {
      method: 'POST',
      path: eventsPath(input.calendar),
      query: notifying(input.notify),
      json,
      accept: [409],
    };
    return new GoogleApi(context).effect(request, (answer) => {
      if (answer.status === 409)
        throw new ToolFault(
          'error',
          phrase(
            'Google already has an event with its id',
            'Bei Google gibt es schon einen Termin mit dieser ID',
          ),
        );
      return showEvent(parseAnswer(GoogleEvent, answer), zone);
    });
  },
  lookUp: findCreated,
});

async function findCreated(
  input: z.output<typeof NewEvent>,
  context: ReadContext & Pick<WriteTrace, 'idempotencyKey'>,
) {
  const path = eventPath(input.calendar, context.idempotencyKey);
  const event = await new GoogleApi(context).find(GoogleEvent, { path });
  if (event?.status === 'cancelled')
    throw new ToolFault(
      'refused',
      phrase(
        'the event was created, and has been deleted since',
        'Der Termin wurde angelegt und inzwischen gelöscht',
      ),
    );
  return event && showEvent(event, input.timezone ?? context.timezone);
}

const Changes = z.strictObject({
  id: z
    .string()
    .trim()
    .min(1)
    .max(1024)
    .apply(withHint, phrase('The `id` of an event.', 'Die `id` eines Termins.')),
  title: title.optional(),
  start: start.optional(),
  end: Time.optional().apply(
    withHint,
    phrase(
      'For an all-day event its last day. By default it stays as long as it is.',
      'Bei einem ganztägigen Termin der letzte Tag. Ohne Angabe bleibt die Dauer gleich.',
    ),
  ),
  addAttendees: Recipients.optional(),
  removeAttendees: Recipients.optional(),
  ...details,
});
type Changes = z.output<typeof Changes>;

export const updateEvent = writeTool({
  description: phrase(
    'Changes the given parts of an event, and keeps the others.',
    'Ändert die angegebenen Teile eines Termins und behält die übrigen.',
  ),
  input: Changes,
  result: eventShape,
  // The event decides which guests get to read the changes.
  destinations: ['calendar', 'id', 'addAttendees'],
  recovery: 'repeat',
  async prepare(input, context) {
    const api = new GoogleApi(context);
    const zone = input.timezone ?? context.timezone;
    const path = eventPath(input.calendar, input.id);
    const event = await api.find(GoogleEvent, { path });
    if (!event || event.status === 'cancelled')
      throw new ToolFault(
        'refused',
        phrase(
          'this calendar has no event with that id',
          'In diesem Kalender gibt es keinen Termin mit dieser ID',
        ),
      );
    const { write } = marksOf(event);
    if (write === context.idempotencyKey) return alreadyDone(showEvent(event, zone));
    await requireSameLastWrite(write, context);
    const json = { ...patchOf(input, event, zone), ...marking(context.idempotencyKey, event) };
    // With If-Match, only one of two attempts takes effect, and no guest who was added meanwhile is dropped.
    const request = {
      method: 'PATCH',
      path,
      query: notifying(input.notify),
      headers: { 'if-match': event.etag },
      json,
    };
    return api.effect(request, (answer) => showEvent(parseAnswer(GoogleEvent, answer), zone));
  },
  async lookUp(input, context) {
    const event = await new GoogleApi(context).find(GoogleEvent, {
      path: eventPath(input.calendar, input.id),
    });
    const isOurs = event && marksOf(event).write === context.idempotencyKey;
    return isOurs ? showEvent(event, input.timezone ?? context.timezone) : undefined;
  },
});

function patchOf(input: Changes, event: GoogleEvent, zone: string) {
  const { title: summary, description, location } = input;
  const patch = {
    summary,
    description,
    location,
    attendees: guestsOf(input, event),
    ...timesOf(input, event, zone),
  };
  if (Object.values(patch).every((value) => value === undefined))
    throw new ToolFault(
      'refused',
      phrase('it was given nothing to change', 'Es ist nichts angegeben, was geändert werden soll'),
    );
  return patch;
}

function guestsOf({ addAttendees = [], removeAttendees = [] }: Changes, { attendees }: GoogleEvent) {
  if (!addAttendees.length && !removeAttendees.length) return undefined;
  const guests = new Map<string, object>(attendees.map((guest) => [guest.email.toLowerCase(), guest]));
  for (const { address } of addAttendees)
    if (!guests.has(address.toLowerCase())) guests.set(address.toLowerCase(), { email: address });
  for (const { address } of removeAttendees) guests.delete(address.toLowerCase());
  return [...guests.values()];
}

function timesOf(input: Changes, event: GoogleEvent, zone: string) {
  if (input.start === undefined && input.end === undefined) return {};
  const old = { start: momentOf(event.start, zone), end: momentOf(event.end, zone) };
  const start = input.start === undefined ? old.start : readMoment('start', input.start, zone);
  const span = spanOf(
    start,
    input.end === undefined ? usualEnd(start, old) : readEnd('end', input.end, zone),
  );
  // A series repeats by the clocks of its zone, so that stays unless another is asked for.
  const kept =
    !start.allDay && !input.timezone && event.start.timeZone ? { timeZone: event.start.timeZone } : {};
  // A patch merges, and an event cannot have both a date and a time.
  const cleared = { date: null, dateTime: null, timeZone: null };
  return { start: { ...cleared, ...span.start, ...kept }, end: { ...cleared, ...span.end, ...kept } };
}
