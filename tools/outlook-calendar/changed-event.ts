import { z } from 'zod';
import { limits } from '../../schemas/limits.ts';
import { phrase } from '../../schemas/phrase.ts';
import { CalendarEvent } from '../calendar/events.ts';
import { pageOf, pathOfLink } from '../microsoft/api.ts';
import { mailbox, MailboxApi } from '../microsoft/mailbox.ts';
import { collectPages } from '../paging.ts';
import { defineEvent, type Occurrence, type OwnWrite } from '../service.ts';
import { horizonOf, tagOf, watchFromNow, type Watch } from '../watch.ts';
import { calendar, calendarPathOf, digestOf, eventPath, OutlookEvent, showEvent } from './events.ts';
import { marksOf, versionOf, withMarks, type Version } from './marks.ts';

/**
 * Graph's delta covers only a fixed period of the primary calendar, so the poll asks by the time of change.
 * Exchange also saves an event by itself, such as after it has mailed the guests. So a change counts
 * only if the content differs from the version that was last seen.
 */
interface Cursor extends Watch {
  calendarPath: string;
  /** The last version seen of each event, by its tag. The most recently changed come last. */
  known: [string, Version][];
  /** Where a reading that takes several polls goes on. */
  from?: number;
}

const Change = CalendarEvent.extend({
  isNew: z.boolean().describe("False for a change, which a guest's response is too."),
});

export const newOrChangedEvent = defineEvent({
  description: phrase(
    'An event or a series was created or changed. Deleting one starts no run. Times are in UTC.',
    'Ein Termin oder eine Serie wurde angelegt oder geändert. Das Löschen startet keinen Lauf. Die Zeiten sind in UTC.',
  ),
  input: z.strictObject({ calendar, mailbox }),
  output: Change,
  async begin(input, context): Promise<Cursor> {
    const api = new MailboxApi(context, input.mailbox);
    const calendarPath = await calendarPathOf(api, input.calendar);
    const watch = watchFromNow();
    const query = { $orderby: 'lastModifiedDateTime desc', $top: 250 };
    const request = { path: `${calendarPath}/events`, query };
    const { items } = await api.list(OutlookEvent, request, limits.knownOutlookEvents);
    const known = items.reverse().map((event): [string, Version] => [tagOf(event.id), versionOf(event)]);
    return { ...watch, calendarPath, known };
  },
  async poll(input, cursor, context) {
    const api = new MailboxApi(context, input.mailbox);
    const checkedAt = Date.now();
    const { items, complete } = await listChanged(api, cursor);
    const known = new Map(cursor.known);
    const events = [];
    for (const listed of items) {
      for (const event of [listed, ...(await changedDatesOf(api, listed, horizonOf(cursor)))]) {
        const tag = tagOf(event.id);
        if (!event.isCancelled) events.push(...occurrencesOf(event, known.get(tag), cursor));
        known.delete(tag);
        known.set(tag, versionOf(event));
      }
    }
    const last = items.at(-1);
    const place =
      complete || !last ? { checkedAt, from: undefined } : { from: Date.parse(last.lastModifiedDateTime) };
    // What the next poll lists again has to stay known, however much it is.
    const kept = [...known].filter(
      ([, [at]], index) => at >= horizonOf(cursor) || known.size - index <= limits.knownOutlookEvents,
    );
    return { events, cursor: { ...cursor, ...place, known: kept }, more: !complete };
  },
});

/**
 * Usually one page. Graph counts its pages off, so the next would skip an event if an earlier one changed
 * meanwhile. The next poll goes on by time instead, and pages are followed only while the time stands still.
 */
async function listChanged(api: MailboxApi, cursor: Cursor) {
  const from = cursor.from ?? horizonOf(cursor);
  const query = {
    $filter: `lastModifiedDateTime ge ${new Date(from).toISOString()}`,
    $orderby: 'lastModifiedDateTime',
    $top: 250,
    ...withMarks,
  };
  let next: string | undefined;
  const { items } = await collectPages(Infinity, async (link) => {
    const request = link ? { path: pathOfLink(link) } : { path: `${cursor.calendarPath}/events`, query };
    const page = await api.fetch(pageOf(OutlookEvent), request);
    next = page['@odata.nextLink'];
    const hasMovedOn = page.value.some((event) => Date.parse(event.lastModifiedDateTime) > from);
    return { items: page.value, next: hasMovedOn ? undefined : next };
  });
  return { items, complete: !next };
}

/** The single dates of a series that were changed. A list of events shows only the series. */
async function changedDatesOf(api: MailboxApi, { id, type }: OutlookEvent, horizon: number) {
  if (type !== 'seriesMaster') return [];
  const Dates = z.object({
    exceptionOccurrences: z
      .array(z.object({ id: z.string(), lastModifiedDateTime: z.string().optional() }))
      .nullish(),
  });
  const query = { $select: 'exceptionOccurrences,lastModifiedDateTime', $expand: 'exceptionOccurrences' };
  const series = await api.find(Dates, { path: eventPath(api, id), query });
  const dates = [];
  for (const date of series?.exceptionOccurrences ?? []) {
    if (Date.parse(date.lastModifiedDateTime ?? '') < horizon) continue;
    dates.push(await api.find(OutlookEvent, { path: eventPath(api, date.id), query: withMarks }));
  }
  return dates.filter((date) => date !== undefined);
}

/** A list shows only the latest version, so a workflow's update would hide a person's change just before it. */
function occurrencesOf(
  event: OutlookEvent,
  known: Version | undefined,
  watch: Watch,
): Occurrence<z.infer<typeof Change>>[] {
  const [seenAt, seenDigest] = known ?? [0, ''];
  const replaced = marksOf(event).replaced.filter(([at]) => at > seenAt && at >= horizonOf(watch));
  const digests = [...replaced, versionOf(event)].map(([, digest]) => digest);
  const isUnseen = !known && Date.parse(event.createdDateTime) >= horizonOf(watch);
  return digests.flatMap((digest, index) => {
    if (digest === (digests[index - 1] ?? seenDigest)) return [];
    return {
      // Without its own time, which Exchange may have moved when a poll that was cut off is made again.
      id: `${event.id}/${seenAt}/${digest}`,
      async load({ ownWrites }) {
        // A room accepts within seconds, which must not make the workflow's own event look new to it.
        const isOwn = (await ownWrites()).some((write) => hasCreated(write, event));
        return { ...showEvent(event, 'UTC'), isNew: isUnseen && index === 0 && !isOwn };
      },
      isEchoOf(write) {
        const written = CalendarEvent.safeParse(write.result).data;
        if (written)
          return (
            written.id === event.id && digestOf(written) === digest && Date.parse(written.updatedAt) > seenAt
          );
        // The write's answer was lost.
        if (index === 0 && !known && hasCreated(write, event)) return true;
        return index === digests.length - 1 && marksOf(event).write === write.idempotencyKey;
      },
    };
  });
}

const hasCreated = ({ idempotencyKey }: OwnWrite, { transactionId }: OutlookEvent) =>
  idempotencyKey === transactionId;
