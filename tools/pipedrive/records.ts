import { z } from 'zod';
import { withHint } from '../../schemas/hints.ts';
import { isJsonObject } from '../../schemas/json.ts';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import { saying } from '../../schemas/saying.ts';
import { apiPath, parseAnswer, type ApiResponse } from '../http/api.ts';
import { collectPages, listLimit } from '../paging.ts';
import { readTool, writeTool, type ServiceContext, type ServiceTool, type WriteContext } from '../service.ts';
import { apiOf, Id, Item, listOf, One, pageOf, pageSize } from './api.ts';

/** People, organisations or deals. */
export interface Kind {
  /** With its article. The German is in the accusative. */
  noun: Phrase;
  collection: 'persons' | 'organizations' | 'deals';
  fields: z.ZodObject;
  searched: [string, ...string[]];
  filters?: z.ZodRawShape;
}

const Found = pageOf(z.object({ items: z.array(z.object({ item: Item })) }));
const searchPageSize = 100;

export const recordIn = (response: ApiResponse): Item => parseAnswer(One, response).data;

/** Whether a record has all the values that were sent. Pipedrive adds keys of its own at every level. */
export function holds(stored: unknown, sent: unknown): boolean {
  if (Array.isArray(sent)) {
    const items: unknown[] = Array.isArray(stored) ? stored : [];
    return items.length === sent.length && sent.every((item) => items.some((other) => holds(other, item)));
  }
  if (!isJsonObject(sent)) return sent === undefined || (stored ?? null) === sent;
  return isJsonObject(stored) && Object.entries(sent).every(([key, value]) => holds(stored[key], value));
}

async function fetchOne(context: ServiceContext, collection: Kind['collection'], id: number): Promise<Item> {
  return (await apiOf(context).fetch(One, { path: apiPath`/api/v2/${collection}/${id}` })).data;
}

const always = () => Promise.resolve(true);

/** So that the trigger does not take someone's change just before this write for the workflow's own. */
export async function rememberDeal(context: WriteContext, id: number | undefined): Promise<void> {
  if (id === undefined) return;
  const changedAt = async () => Date.parse(String((await fetchOne(context, 'deals', id)).update_time)) || 0;
  await context.remember('dealChangedAt', changedAt, always);
}

function fetchNewest(context: ServiceContext, { collection }: Kind, limit: number, cursor?: string) {
  const query = { sort_by: 'id', sort_direction: 'desc', limit, cursor };
  return apiOf(context).fetch(listOf(Item), { path: `/api/v2/${collection}`, query });
}

export function findTool({ noun, collection, searched, filters }: Kind): ServiceTool {
  return readTool({
    description: phrase(
      `Searches for ${en(noun)} by a text. What was just made may not be found yet.`,
      `Sucht ${de(noun)} anhand eines Textes. Was eben erst angelegt wurde, wird womöglich noch nicht gefunden.`,
    ),
    input: z.strictObject({
      term: z.string().trim().min(2).max(255),
      field: z
        .enum(searched)
        .optional()
        .apply(
          withHint,
          phrase('Where to search. By default everywhere.', 'Wo gesucht wird. Ohne Angabe überall.'),
        ),
      exact_match: z
        .boolean()
        .optional()
        .apply(
          withHint,
          phrase(
            'Only whole values, in any letter case.',
            'Nur ganze Werte, gleich in welcher Groß- und Kleinschreibung.',
          ),
        ),
      ...filters,
      limit: listLimit(20),
    }),
    result: '{ items, complete }, best match first',
    read: ({ limit, field, ...query }, context) =>
      collectPages(limit, async (cursor) => {
        const { data, additional_data } = await apiOf(context).fetch(Found, {
          path: `/api/v2/${collection}/search`,
          query: { ...query, fields: field, limit: Math.min(limit + 1, searchPageSize), cursor },
        });
        return { items: data.items.map(({ item }) => item), next: additional_data?.next_cursor };
      }),
  });
}

export function getTool(kind: Kind): ServiceTool {
  return readTool({
    description: phrase(
      `Gives ${en(kind.noun)} with all its fields.`,
      `Liefert ${de(kind.noun)} mit allen Feldern.`,
    ),
    input: z.strictObject({ id: Id }),
    result: 'The record, as Pipedrive gives it',
    read: ({ id }, context) => fetchOne(context, kind.collection, id),
  });
}

/** Pipedrive takes no idempotency key. But ids grow, so the record can only be among those made since. */
export function createTool(kind: Kind): ServiceTool {
  return writeTool({
    description: phrase(
      `Creates ${en(kind.noun)}. It does not look for one that exists.`,
      `Legt ${de(kind.noun)} an, ohne nach Dubletten zu suchen.`,
    ),
    input: kind.fields,
    result: 'The record, with its `id`',
    destinations: [],
    recovery: 'lookup',
    async prepare(json, context) {
      const newestId = async () => (await fetchNewest(context, kind, 1)).data[0]?.id ?? 0;
      await context.remember('newestId', newestId, always);
      return apiOf(context).effect({ method: 'POST', path: `/api/v2/${kind.collection}`, json }, recordIn);
    },
    async lookUp(sent, context) {
      const { newestId } = context.memory;
      if (typeof newestId !== 'number') return undefined;
      const { items, complete } = await collectPages(2, async (cursor) => {
        const { data, additional_data } = await fetchNewest(context, kind, pageSize, cursor);
        const since = data.filter(({ id }) => id > newestId);
        const next = since.length === data.length ? additional_data?.next_cursor : null;
        return { items: since.filter((record) => holds(record, sent)), next };
      });
      return complete && items.length === 1 ? items[0] : undefined;
    },
  });
}

/** It is never repeated by itself, since that could undo what a person has changed since. */
export function updateTool(kind: Kind): ServiceTool {
  const input = kind.fields
    .partial()
    .extend({ id: Id })
    .refine(
      (given) => Object.keys(given).length > 1,
      saying(phrase('needs a field to change', 'braucht ein Feld, das geändert werden soll')),
    );
  return writeTool({
    description: phrase(
      `Changes the given fields of ${en(kind.noun)}, and leaves the others.`,
      `Ändert ${de(kind.noun)} in den angegebenen Feldern und behält die übrigen.`,
    ),
    input: input as z.ZodType as z.ZodType<{ id: number }>,
    result: 'The record as it is now',
    destinations: ['id'],
    recovery: 'lookup',
    async prepare({ id, ...json }, context) {
      if (kind.collection === 'deals') await rememberDeal(context, id);
      const path = apiPath`/api/v2/${kind.collection}/${id}`;
      return apiOf(context).effect({ method: 'PATCH', path, json }, recordIn);
    },
    async lookUp(sent, context) {
      const record = await fetchOne(context, kind.collection, sent.id);
      return holds(record, sent) ? record : undefined;
    },
  });
}
