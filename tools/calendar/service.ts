import { z } from 'zod';
import { phrase } from '../../schemas/phrase.ts';
import { GoogleApi, googleOAuth } from '../google/api.ts';
import type { Service } from '../service.ts';
import { newOrChangedEvent } from './changed-event.ts';
import { eventsPath } from './events.ts';
import { findFreeTime } from './free-time.ts';
import { listEvents } from './list.ts';
import { createEvent, updateEvent } from './writing.ts';

export const calendar: Service = {
  key: 'calendar',
  name: phrase('Google Calendar', 'Google Kalender'),
  hosting: 'worldwide',
  baseUrl: 'https://www.googleapis.com',
  connect: {
    // The scope `calendar.freebusy` would cover only one's own calendars.
    oauth: googleOAuth('calendar.events', 'calendar.events.freebusy'),
    // The primary calendar is named after its account, which saves a scope for the profile.
    async identify(context) {
      const request = { path: eventsPath('primary'), query: { maxResults: 1, fields: 'summary' } };
      return (await new GoogleApi(context).fetch(z.object({ summary: z.string() }), request)).summary;
    },
  },
  tools: {
    list_events: listEvents,
    find_free_time: findFreeTime,
    create_event: createEvent,
    update_event: updateEvent,
  },
  events: { new_or_changed_event: newOrChangedEvent },
};
