import { z } from 'zod';
import { withHint } from '../../schemas/hints.ts';
import { limits } from '../../schemas/limits.ts';
import { phrase } from '../../schemas/phrase.ts';
import { eventShape, Time, timezone } from '../calendar/events.ts';
import { requireSameLastWrite } from '../calendar/last-write.ts';
import { momentOf, readEnd, readMoment, usualEnd } from '../calendar/times.ts';
import { ToolFault } from '../faults.ts';
import { parseAnswer } from '../http/api.ts';
import { Recipients, type Address } from '../mail/addresses.ts';
import { awaitSettling, fold, ifUnchanged } from '../microsoft/api.ts';
import { mailbox, MailboxApi, recipientsFor } from '../microsoft/mailbox.ts';
import { createdBy, havingValue } from '../microsoft/properties.ts';
import { alreadyDone, writeTool, type ReadContext, type WriteTrace } from '../service.ts';
import { calendar, calendarPathOf, eventPath, OutlookEvent, showEvent } from './events.ts';
import { markingCreation, markingUpdate, marksOf, withMarks } from './marks.ts';
import { eventTimeOf, graphSpanOf } from './times.ts';

// Outlook cuts a longer one off.
const title = z.string().trim().min(1).max(255);
const start = Time.apply(
  withHint,
  phrase(
    'Such as 2027-07-05T09:00. A date alone makes an all-day event.',
    'Etwa 2027-07-05T09:00. Ein Datum allein ergibt einen ganztägigen Termin.',
  ),
);
const details = {
  description: z.string().max(limits.documentCharacters).optional().meta({ contentMediaType: 'text/html' }),
  location: z.string().max(255).optional(),
  timezone,
  mailbox,
};

function textsOf({ title, description, location }: Pick<Changes, 'title' | 'description' | 'location'>) {
  return {
    subject: title,
    body: description === undefined ? undefined : { contentType: 'html', content: htmlOf(description) },
    location: location === undefined ? undefined : { displayName: location },
  };
}

/** A description without any tag keeps its lines, which HTML would run together. */
const htmlOf = (description: string) =>
  /<[a-z]/i.test(description) ? description : description.replace(/\r?\n/g, '<br>');

const guestsFor = (addresses?: Address[]) =>
  recipientsFor(addresses).map((guest) => ({ ...guest, type: 'required' }));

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
    phrase(
      'The addresses of guests. Outlook always mails them.',
      'Die Adressen der Gäste. Outlook sendet ihnen immer eine E-Mail.',
    ),
  ),
  ...details,
  calendar,
});

export const createEvent = writeTool({
  description: phrase(
    'Creates an event and invites its guests.',
    'Legt einen Termin an und lädt die Gäste ein.',
  ),
  input: NewEvent,
  result: eventShape,
  destinations: ['mailbox', 'calendar', 'attendees'],
  recovery: 'repeat',
  async prepare(input, context) {
    // Microsoft does not say how long it remembers a transaction, so a repeat looks first.
    const made = context.isRepeat && (await findCreated(input, context));
    if (made) return alreadyDone(made);
    const api = new MailboxApi(context, input.mailbox);
    const zone = input.timezone ?? context.timezone;
    const start = readMoment('start', input.start, zone);
    const json = {
      ...textsOf(input),
      ...graphSpanOf(start, input.end === undefined ? usualEnd(start) : readEnd('end', input.end, zone)),
      attendees: guestsFor(input.attendees),
      ...markingCreation(context.idempotencyKey),
    };
    const request = { method: 'POST', path: `${await calendarPathOf(api, input.calendar)}/events`, json };
    return api.effect(request, (answer) => showEvent(parseAnswer(OutlookEvent, answer), zone));
  },
  lookUp: findCreated,
});

async function findCreated(
  input: z.output<typeof NewEvent>,
  context: ReadContext & Pick<WriteTrace, 'idempotencyKey'>,
) {
  const api = new MailboxApi(context, input.mailbox);
  const path = `${await calendarPathOf(api, input.calendar)}/events`;
  const { items } = await api.list(OutlookEvent, {
    path,
    query: havingValue(createdBy, context.idempotencyKey),
  });
  return items[0] && showEvent(items[0], input.timezone ?? context.timezone);
}

const Changes = z.strictObject({
  id: z
    .string()
    .trim()
    .min(1)
    .max(1000)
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

const findEvent = (api: MailboxApi, id: string) =>
  api.find(OutlookEvent, { path: eventPath(api, id), query: withMarks });

export const updateEvent = writeTool({
  description: phrase(
    'Changes the given parts of an event, and keeps the others. Outlook mails the guests.',
    'Ändert die angegebenen Teile eines Termins und behält die übrigen. Outlook benachrichtigt die Gäste.',
  ),
  input: Changes,
  result: eventShape,
  // The event decides which guests get to read the changes.
  destinations: ['mailbox', 'id', 'addAttendees'],
  recovery: 'repeat',
  async prepare(input, context) {
    const api = new MailboxApi(context, input.mailbox);
    const zone = input.timezone ?? context.timezone;
    const event = await findEvent(api, input.id);
    if (!event || event.isCancelled)
      throw new ToolFault(
        'refused',
        phrase(
          'this mailbox has no event with that id',
          'In diesem Postfach gibt es keinen Termin mit dieser ID',
        ),
      );
    const { write } = marksOf(event);
    if (write === context.idempotencyKey) return alreadyDone(showEvent(event, zone));
    await requireSameLastWrite(write, context);
    awaitSettling(context);
    const patch = { ...textsOf(input), attendees: guestsOf(input, event), ...timesOf(input, event, zone) };
    if (Object.values(patch).every((value) => value === undefined))
      throw new ToolFault(
        'refused',
        phrase('it was given nothing to change', 'Es ist nichts angegeben, was geändert werden soll'),
      );
    // With If-Match, no guest who was added meanwhile is dropped.
    const request = {
      method: 'PATCH',
      path: eventPath(api, input.id),
      headers: ifUnchanged(event),
      json: { ...patch, ...markingUpdate(context.idempotencyKey, event) },
    };
    return api.effect(request, (answer) => showEvent(parseAnswer(OutlookEvent, answer), zone));
  },
  async lookUp(input, context) {
    const event = await findEvent(new MailboxApi(context, input.mailbox), input.id);
    const isOurs = event && marksOf(event).write === context.idempotencyKey;
    return isOurs ? showEvent(event, input.timezone ?? context.timezone) : undefined;
  },
});

function guestsOf({ addAttendees = [], removeAttendees = [] }: Changes, { attendees }: OutlookEvent) {
  if (!addAttendees.length && !removeAttendees.length) return undefined;
  const guests = new Map<string, object>();
  for (const guest of [...attendees, ...guestsFor(addAttendees)]) {
    const address = fold(guest.emailAddress.address);
    if (!guests.has(address)) guests.set(address, guest);
  }
  for (const { address } of removeAttendees) guests.delete(fold(address));
  return [...guests.values()];
}

function timesOf(input: Changes, event: OutlookEvent, zone: string) {
  if (input.start === undefined && input.end === undefined) return {};
  if (event.type === 'seriesMaster' && !input.timezone)
    throw new ToolFault(
      'refused',
      phrase(
        'a series repeats by the clocks of one zone. Give "timezone" to move it',
        'Eine Serie richtet sich nach einer Zeitzone. Geben Sie „timezone“ an, um sie zu verschieben',
      ),
    );
  const momentAt = (side: 'start' | 'end') => momentOf(eventTimeOf(event[side], event.isAllDay), zone);
  const old = { start: momentAt('start'), end: momentAt('end') };
  const start = input.start === undefined ? old.start : readMoment('start', input.start, zone);
  return graphSpanOf(start, input.end === undefined ? usualEnd(start, old) : readEnd('end', input.end, zone));
}
