import { phrase } from '../../schemas/phrase.ts';
import { graphUrl } from '../microsoft/api.ts';
import { mailboxConnect } from '../microsoft/mailbox.ts';
import type { Service } from '../service.ts';
import { newOrChangedEvent } from './changed-event.ts';
import { findFreeTime, listEvents } from './reading.ts';
import { createEvent, updateEvent } from './writing.ts';

export const outlookCalendar: Service = {
  key: 'outlook_calendar',
  name: phrase('Outlook Calendar', 'Outlook-Kalender'),
  hosting: 'connection',
  baseUrl: graphUrl,
  connect: mailboxConnect(['Calendars.ReadWrite', 'Calendars.ReadWrite.Shared'], '/calendar'),
  tools: {
    list_events: listEvents,
    find_free_time: findFreeTime,
    create_event: createEvent,
    update_event: updateEvent,
  },
  events: { new_or_changed_event: newOrChangedEvent },
};
