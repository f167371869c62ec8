import { byLink } from '../../schemas/definitions/pages.ts';
import type { Json, JsonObject } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { phrase, type Phrase } from '../../schemas/phrase.ts';
import { objectOf, textOf } from '../outline/loose.ts';
import type { Operation } from './operations.ts';
import type { KeyedInput } from './parameters.ts';
import { Shape } from './shape.ts';
import { attempt, Inexpressible, resolve, type Specification } from './specification.ts';

// OpenAPI has no word for paging, so it is recognized by the usual names. They are compared without case and signs.
const names = {
  list: /^(items|data|results?|value|records|entries|content|elements)$/,
  aside: /^(errors|warnings|links|included)$/,
  envelope: /^(meta|metadata|paging|pagination|links|pageinfo|responsemetadata|additionaldata)$/,
  cursor:
    /^(cursor|pagetoken|nexttoken|nextpagetoken|nextcursor|continuationtoken|startcursor|pagecursor|continue|marker)$/,
  nextCursor: /^(next(page)?(cursor|token)|continuationtoken|continue|nextmarker)$/,
  lastId: /^startingafter$/,
  nextAddress: /^(odata)?next(page)?(link|url|uri)$/,
  next: /^next(page)?$/,
  page: /^page(number|no|index)?$/,
  offset: /^(offset|skip|startat)$/,
};

const plain = (name: string) => name.toLowerCase().replace(/[^a-z]/g, '');

function pathOf(root: string, keys: string[]): string {
  return (
    root + keys.map((key) => (/^[A-Za-z_]\w*$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`)).join('')
  );
}

interface Answer {
  shape: Shape;
  hasLink: boolean;
}

/** The `pages` of an operation that lists, if the specification leaves no doubt about them. */
export function pagesOf(
  specification: Specification,
  operation: Operation,
  inputs: KeyedInput[],
  notes: Phrase[],
): JsonObject | undefined {
  const answer = attempt(() => answerOf(specification, operation));
  if (answer instanceof Inexpressible) return undefined;
  const query = inputs.filter(({ place }) => place === 'query');
  const list = listIn(answer.shape);
  const items = list && pathOf('result', list);
  const next = items && nextOf(answer, query, items);
  if (!next) {
    const kinds = [names.cursor, names.lastId, names.page, names.offset];
    if (query.some(({ name }) => kinds.some((kind) => kind.test(plain(name)))))
      notes.push(
        phrase(
          'it seems to give one page of a list. To read all of it, add "pages"',
          'Sie liefert offenbar nur eine Seite einer Liste. Ergänzen Sie „pages“, um alles zu lesen',
        ),
      );
    return undefined;
  }
  const limit = limits.itemsPerList;
  notes.push(
    phrase(
      `it reads up to ${limit} items, page by page, and gives { items, complete }. Check its "pages"`,
      `Sie liest Seite für Seite bis zu ${limit.toLocaleString('de')} Einträge und liefert { items, complete }. Prüfen Sie „pages“`,
    ),
  );
  const mayBeLeftOut = list.some((key) => !answer.shape.required.includes(key));
  return { items: `{{ ${items}${mayBeLeftOut ? ' | default: nil' : ''} }}`, next, limit };
}

function answerOf(specification: Specification, { raw }: Operation): Answer {
  const responses = objectOf(raw.responses);
  const { content, headers } = resolve(specification, responses['200'] ?? responses['2XX']);
  const [, json] = Object.entries(objectOf(content)).find(([type]) => /json|^\*\/\*$/i.test(type)) ?? [];
  return {
    shape: new Shape(specification, objectOf(json).schema),
    hasLink: Object.keys(objectOf(headers)).some((name) => plain(name) === 'link'),
  };
}

/** The place of the answer's one list. */
function listIn(shape: Shape): string[] | undefined {
  if (shape.is('array')) return [];
  // An answer with an id is one thing, and its lists are parts of it.
  if (shape.properties.has('id')) return undefined;
  const lists = [...shape.properties].flatMap(([name, schema]) => (shape.of(schema).is('array') ? name : []));
  const usual = [...shape.properties.keys()].filter((name) => names.list.test(plain(name)));
  // Beside a `data` that is no list, another list is not what was asked for.
  const holdsThing = usual.some((name) => shape.of(shape.properties.get(name)).forms.some(isThing));
  const candidates = lists.filter((name) => !names.aside.test(plain(name)));
  const fitting =
    candidates.length > 1 || holdsThing ? candidates.filter((name) => usual.includes(name)) : candidates;
  return fitting.length === 1 ? fitting : undefined;
}

const isThing = (shape: Shape) => shape.is('object');

function nextOf({ shape, hasLink }: Answer, query: KeyedInput[], items: string): Json | undefined {
  if (hasLink) return byLink;
  const address = templateFor(
    shape,
    (name, kind) => names.nextAddress.test(name) || (names.next.test(name) && kind === 'address'),
  );
  if (address) return address;
  const cursor = query.find(({ name }) => names.cursor.test(plain(name)));
  if (cursor) {
    const token = templateFor(
      shape,
      (name, kind) => names.nextCursor.test(name) || (names.next.test(name) && kind === 'cursor'),
    );
    if (token) return { [cursor.key]: token };
  }
  const lastId = query.find(({ name }) => names.lastId.test(plain(name)));
  if (lastId && shape.properties.has('has_more'))
    return { [lastId.key]: `{% if result.has_more %}{{ ${items}.last.id }}{% endif %}` };
  // Asana's `offset` is a token, and a `start_at` is often a time.
  const numbers = query.filter(({ schema }) => isNumber(shape.of(schema)));
  const [page, offset] = [names.page, names.offset].map((kind) =>
    numbers.find(({ name }) => kind.test(plain(name))),
  );
  const counter = offset ?? page;
  if (!counter) return undefined;
  const number = shape.of(counter.schema);
  // Without the number of the first page, counting from 1 could skip the second.
  const first = number.get('default') ?? (number.get('minimum') === 1 ? 1 : offset && 0);
  if (first !== 0 && first !== 1) return undefined;
  const step = offset ? `${items}.size` : 1;
  return { [counter.key]: `{{ ${pathOf('input', [counter.key])} | default: ${first} | plus: ${step} }}` };
}

function isNumber({ forms }: Shape): boolean {
  return forms.some((form) =>
    [form.get('type')].flat().some((type) => type === 'integer' || type === 'number'),
  );
}

type TextKind = 'address' | 'cursor' | undefined;

/** A bare `next` is an address at some services, and a cursor at others. */
function kindOf(text: Shape, envelope: string | undefined): TextKind {
  const format = text.get('format');
  const description = textOf(text.get('description')) ?? '';
  if (format === 'uri' || format === 'url' || plain(envelope ?? '') === 'links') return 'address';
  if (/\bur[il]\b/i.test(description)) return 'address';
  return /\b(cursor|token)\b/i.test(description) ? 'cursor' : undefined;
}

/** For the first text that fits, in the answer itself or in an envelope such as `meta`. */
function templateFor(shape: Shape, fits: (name: string, kind: TextKind) => boolean): string | undefined {
  const envelopes = [...shape.properties].filter(([name]) => names.envelope.test(plain(name)));
  const holders: [string[], Shape][] = [
    [[], shape],
    ...envelopes.map(([name, schema]): [string[], Shape] => [[name], shape.of(schema)]),
  ];
  for (const [above, holder] of holders) {
    for (const [name, schema] of holder.properties) {
      const text = holder.of(schema).forms.find((form) => [form.get('type')].flat().includes('string'));
      if (text && fits(plain(name), kindOf(text, above[0])))
        return `{{ ${pathOf('result', [...above, name])} }}`;
    }
  }
  return undefined;
}
