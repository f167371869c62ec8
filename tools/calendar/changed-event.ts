import { z } from 'zod';
import { phrase } from '../../schemas/phrase.ts';
import { ToolFault } from '../faults.ts';
import { GoogleApi } from '../google/api.ts';
import { horizonOf, watchFromNow, type Watch } from '../watch.ts';
import { defineEvent, type Occurrence, type OwnWrite } from '../service.ts';
import {
  calendar,
  CalendarEvent,
  EventList,
  eventsPath,
  marksOf,
  showEvent,
  type GoogleEvent,
} from './events.ts';

/** Without a sync token, the whole calendar is read for one. */
interface Cursor extends Watch {
  syncToken?: string;
  /** Where a reading of several pages goes on, and when it began. */
  page?: { token: string; startedAt: number };
}

const Change = CalendarEvent.extend({
  isNew: z.boolean().describe("False for a change, which a guest's response is too."),
});

/** Google gives the time of creation in whole seconds, and the first version a later one. */
const creationMs = 2000;

export const newOrChangedEvent = defineEvent({
  description: phrase(
    'An event or a series was created or changed. Deleting one starts no run.',
    'Ein Termin oder eine Serie wurde angelegt oder geändert. Das Löschen startet keinen Lauf.',
  ),
  input: z.strictObject({ calendar }),
  output: Change,
  async begin(input, context): Promise<Cursor> {
    const request = { path: eventsPath(input.calendar), query: { maxResults: 1 } };
    if (!(await new GoogleApi(context).find(EventList, request)))
      throw new ToolFault(
        'refused',
        phrase(
          `this account has no calendar "${input.calendar}"`,
          `Dieses Konto hat keinen Kalender „${input.calendar}“`,
        ),
      );
    return watchFromNow();
  },
  async poll(input, cursor, context) {
    const api = new GoogleApi(context);
    const { since, checkedAt, syncToken, page } = cursor;
    const startedAt = page?.startedAt ?? Date.now();
    const request = {
      path: eventsPath(input.calendar),
      query: { syncToken, pageToken: page?.token, maxResults: 1000 },
    };
    const canExpire = syncToken !== undefined || page !== undefined;
    const list = await (canExpire ? api.find(EventList, request) : api.fetch(EventList, request));
    if (!list) return { events: [], cursor: { since, checkedAt }, more: true };
    const events = list.items
      .filter(({ status }) => status !== 'cancelled')
      .sort((a, b) => Date.parse(a.updated) - Date.parse(b.updated))
      .flatMap((event) => occurrencesOf(event, cursor));
    return list.nextPageToken
      ? { events, cursor: { ...cursor, page: { token: list.nextPageToken, startedAt } }, more: true }
      : { events, cursor: { since, checkedAt: startedAt, syncToken: list.nextSyncToken } };
  },
});

/** A list shows only the latest version, so a workflow's update would hide a person's change just before it. */
function occurrencesOf(event: GoogleEvent, watch: Watch): Occurrence<z.infer<typeof Change>>[] {
  const created = Date.parse(event.created);
  return [...marksOf(event).replaced, event.updated]
    .filter((version) => Date.parse(version) >= horizonOf(watch))
    .map((version) => ({
      id: `${event.id}/${version}`,
      async load({ ownWrites }) {
        const isFirstSight = created >= watch.checkedAt || Date.parse(version) - created < creationMs;
        // A room accepts within seconds, which must not make the workflow's own event look new to it.
        const isOwn = (await ownWrites()).some(({ idempotencyKey }) => idempotencyKey === event.id);
        return { ...showEvent(event), isNew: isFirstSight && !isOwn };
      },
      isEchoOf: (write) => wasMadeBy(event, version, write),
    }));
}

const Written = CalendarEvent.pick({ id: true, updatedAt: true });

function wasMadeBy(event: GoogleEvent, version: string, { result, idempotencyKey }: OwnWrite): boolean {
  if (result === undefined) return version === event.updated && marksOf(event).write === idempotencyKey;
  const written = Written.safeParse(result).data;
  return written?.id === event.id && written.updatedAt === version;
}
