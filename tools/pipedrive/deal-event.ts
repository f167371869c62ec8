import { createHash } from 'node:crypto';
import { z } from 'zod';
import { withHint } from '../../schemas/hints.ts';
import { canonicalJson } from '../../schemas/json.ts';
import { phrase } from '../../schemas/phrase.ts';
import { ToolFault } from '../faults.ts';
import { parseAnswer, type ApiResponse } from '../http/api.ts';
import { defineEvent, type Occurrence, type PollContext } from '../service.ts';
import { apiOf, Id, listOf, pageSize } from './api.ts';
import { hasCreated, isChangedOnlyBy } from './echoes.ts';
import { DealStatus } from './fields.ts';

/** A change can show in the list a little after its `update_time`. */
const overlapMs = 60_000;

const Instant = z.iso.datetime({ offset: true });
const Deal = z.looseObject({ id: z.int(), add_time: Instant, update_time: Instant });
type Deal = z.infer<typeof Deal>;

const Input = z.strictObject({
  only: z
    .enum(['created', 'updated'])
    .optional()
    .apply(withHint, phrase('By default both.', 'Ohne Angabe beides.')),
  pipeline_id: Id.optional(),
  stage_id: Id.optional(),
  status: DealStatus.optional(),
});
type Input = z.infer<typeof Input>;

const Output = z.looseObject({
  change: z.enum(['created', 'updated']),
  id: z.int(),
  title: z.string().optional(),
  value: z.number().optional(),
  currency: z.string().optional(),
  status: z.string().optional(),
  stage_id: z.int().optional(),
  person_id: z.int().nullish(),
  org_id: z.int().nullish(),
  update_time: z.string().describe('All other fields of the deal are there too, as Pipedrive names them.'),
});

/** All times are Pipedrive's. */
interface Cursor {
  from: number;
  /** The deals that were seen with a change since `from`: when, and in which state. */
  known: Record<string, [time: number, state: string]>;
  /** While a list is worked off: when it was first asked for, and where it goes on. */
  pass?: { at: number; page: string };
}

const timeOf = ({ headers }: ApiResponse) => Date.parse(headers.date ?? '') || Date.now();
const stateOf = (deal: Deal) => createHash('sha256').update(canonicalJson(deal)).digest('hex').slice(0, 12);

async function nextPage({ only, ...filter }: Input, cursor: Cursor, context: PollContext) {
  const { from, pass } = cursor;
  const updated_since = new Date(from).toISOString().replace(/\.\d+/, '');
  const query = {
    ...filter,
    updated_since,
    sort_by: 'update_time',
    sort_direction: 'asc',
    limit: pageSize,
    cursor: pass?.page,
  };
  const response = await apiOf(context).request({ path: '/api/v2/deals', query });
  const { data, additional_data } = parseAnswer(listOf(Deal), response);
  const changed = data.filter((deal) => cursor.known[deal.id]?.[1] !== stateOf(deal));
  const known = { ...cursor.known };
  for (const deal of changed) known[deal.id] = [Date.parse(deal.update_time), stateOf(deal)];

  const at = pass?.at ?? timeOf(response);
  const page = additional_data?.next_cursor;
  if (page) return { changed, next: { from, known, pass: { at, page } } satisfies Cursor };
  const nextFrom = Math.max(from, at - overlapMs);
  const recent = Object.entries(known).filter(([, [time]]) => time >= nextFrom);
  return { changed, next: { from: nextFrom, known: Object.fromEntries(recent) } satisfies Cursor };
}

export const dealEvent = defineEvent({
  description: phrase(
    'A deal was created or changed. Several changes between two polls count as one.',
    'Ein Deal wurde angelegt oder geändert. Mehrere Änderungen zwischen zwei Abfragen zählen als eine.',
  ),
  input: Input,
  output: Output,
  // A list costs some of a daily budget that the whole company shares.
  pollSeconds: 300,
  async begin(input, context): Promise<Cursor> {
    const now = timeOf(await apiOf(context).request({ path: '/v1/users/me' }));
    let cursor: Cursor = { from: now - overlapMs, known: {} };
    do cursor = (await nextPage(input, cursor, context)).next;
    while (cursor.pass);
    return cursor;
  },
  async poll(input, cursor, context) {
    const { changed, next } = await nextPage(input, cursor, context).catch((fault: unknown) => {
      // A page's cursor may not outlive a long outage.
      if (!(cursor.pass && fault instanceof ToolFault && fault.kind === 'refused')) throw fault;
      return nextPage(input, { ...cursor, pass: undefined }, context);
    });
    const events = changed.flatMap((deal): Occurrence<z.input<typeof Output>>[] => {
      const isNew = !cursor.known[deal.id] && Date.parse(deal.add_time) >= cursor.from;
      const change = isNew ? 'created' : 'updated';
      if (input.only && input.only !== change) return [];
      const seenUntil = cursor.known[deal.id]?.[0] ?? cursor.from - 1;
      return [
        {
          id: `${deal.id}/${isNew ? change : stateOf(deal)}`,
          load: () => Promise.resolve({ ...deal, change }),
          isEchoOf: (write, all) =>
            isNew ? hasCreated(write, deal) : isChangedOnlyBy(write, all, deal, seenUntil),
        },
      ];
    });
    return { events, cursor: next, more: 'pass' in next };
  },
});
