import { z } from 'zod';
import { withHint } from '../../schemas/hints.ts';
import { phrase } from '../../schemas/phrase.ts';
import { saying } from '../../schemas/saying.ts';
import { escapeMarkup } from '../markup.ts';
import { collectPages } from '../paging.ts';
import { writeTool, type WriteTrace } from '../service.ts';
import { apiOf, Id, Item, listOf, pageSize } from './api.ts';
import { Text } from './fields.ts';
import { recordIn, rememberDeal } from './records.ts';

// Two notes or activities may well say the same, so each ends with a reference by which it is found again.

const clockSkewMs = 10 * 60_000;
const Long = z.string().trim().min(1).max(50_000);
const links = { deal_id: Id.optional(), person_id: Id.optional(), org_id: Id.optional() };
const Clock = z
  .string()
  .trim()
  .regex(
    /^([01]\d|2[0-3]):[0-5]\d$/,
    saying(
      phrase('must be hours and minutes, such as 09:30', 'muss aus Stunden und Minuten bestehen, etwa 09:30'),
    ),
  );

const referenceOf = ({ idempotencyKey }: Pick<WriteTrace, 'idempotencyKey'>) =>
  `stellwerk-${idempotencyKey.slice(0, 12)}`;

/** Pipedrive shows these texts as HTML. */
function withReference(text: string, write: Pick<WriteTrace, 'idempotencyKey'>): string {
  return `${escapeMarkup(text)}\n\n${referenceOf(write)}`.trim().replace(/\r?\n/g, '<br>');
}

const carrying = (write: WriteTrace, key: string) => (item: Item) =>
  String(item[key]).includes(referenceOf(write));

const updatedSince = ({ sentAt }: WriteTrace) =>
  new Date(sentAt.getTime() - clockSkewMs).toISOString().replace(/\.\d+/, '');

const Notes = z.object({
  data: z.array(Item).nullable(),
  additional_data: z
    .object({ pagination: z.object({ more_items_in_collection: z.boolean() }).optional() })
    .nullish(),
});

export const addNote = writeTool({
  description: phrase(
    'Adds a note to a deal, a person or an organisation.',
    'Legt eine Notiz zu einem Deal, einer Person oder einer Organisation an.',
  ),
  input: z
    .strictObject({ content: Long.apply(withHint, phrase('Plain text.', 'Reiner Text.')), ...links })
    .refine(
      ({ deal_id, person_id, org_id }) => deal_id ?? person_id ?? org_id,
      saying(
        phrase('needs a deal_id, a person_id or an org_id', 'braucht „deal_id“, „person_id“ oder „org_id“'),
      ),
    ),
  result: 'The note, with its `id`',
  destinations: [],
  recovery: 'lookup',
  async prepare(note, context) {
    await rememberDeal(context, note.deal_id);
    const json = { ...note, content: withReference(note.content, context) };
    return apiOf(context).effect({ method: 'POST', path: '/v1/notes', json }, recordIn);
  },
  async lookUp(_note, context) {
    const { items } = await collectPages(1, async (start = '0') => {
      const query = { updated_since: updatedSince(context), start, limit: pageSize };
      const { data, additional_data } = await apiOf(context).fetch(Notes, { path: '/v1/notes', query });
      const hasMore = additional_data?.pagination?.more_items_in_collection;
      const notes = data ?? [];
      return {
        items: notes.filter(carrying(context, 'content')),
        next: hasMore ? String(Number(start) + notes.length) : null,
      };
    });
    return items[0];
  },
});

export const createActivity = writeTool({
  description: phrase(
    'Schedules an activity, such as a call or a task. It invites nobody.',
    'Plant eine Aktivität, etwa einen Anruf oder eine Aufgabe. Niemand wird eingeladen.',
  ),
  input: z.strictObject({
    subject: Text,
    type: Text.optional().apply(
      withHint,
      phrase(
        'The key of an activity type, such as `call`, `meeting` or `task`.',
        'Der Schlüssel einer Aktivitätsart, etwa `call`, `meeting` oder `task`.',
      ),
    ),
    due_date: z.iso.date().optional(),
    due_time: Clock.optional().apply(withHint, phrase('In UTC.', 'In der Zeitzone UTC.')),
    duration: Clock.optional(),
    note: Long.optional().apply(withHint, phrase('Plain text.', 'Reiner Text.')),
    done: z.boolean().optional(),
    owner_id: Id.optional().apply(withHint, phrase('A user of Pipedrive.', 'Ein Benutzer von Pipedrive.')),
    ...links,
  }),
  result: 'The activity, with its `id`',
  destinations: [],
  recovery: 'lookup',
  async prepare({ note = '', person_id, ...rest }, context) {
    await rememberDeal(context, rest.deal_id);
    const participants = person_id && [{ person_id, primary: true }];
    const json = { ...rest, participants, note: withReference(note, context) };
    return apiOf(context).effect({ method: 'POST', path: '/api/v2/activities', json }, recordIn);
  },
  async lookUp(_activity, context) {
    const { items } = await collectPages(1, async (cursor) => {
      const query = { updated_since: updatedSince(context), limit: pageSize, cursor };
      const { data, additional_data } = await apiOf(context).fetch(listOf(Item), {
        path: '/api/v2/activities',
        query,
      });
      return { items: data.filter(carrying(context, 'note')), next: additional_data?.next_cursor };
    });
    return items[0];
  },
});
