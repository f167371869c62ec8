import { canonicalJson, isJsonObject, own, type Json } from '../../../schemas/json.ts';
import { phrase } from '../../../schemas/phrase.ts';
import { ValueError } from '../../errors.ts';
import { follow, splitPath } from '../../scope.ts';
import { spend } from '../../slice.ts';
import { aboutValue } from '../../values/text.ts';
import type { Filter, TemplateContext } from '../context.ts';
import { isTrue, missingAsNull, plain, print } from '../drops.ts';
import { isSame } from '../operators.ts';

/** What the expression of a filter such as `where_exp` becomes when its template is analysed. */
export type Expression = (context: TemplateContext) => unknown;

/** Makes a function of an item from a filter's arguments. */
type Reader<T> = (context: TemplateContext, ...args: unknown[]) => (item: Json) => T;

/** As in Liquid, a single value is a list of one. */
export function itemsOf(list: unknown): Json[] {
  const value = plain(list) ?? [];
  return Array.isArray(value) ? value : [value];
}

/** Reads a key that may hold spaces and dots, such as a column's heading, or else a path. */
export function propertyReader(property: unknown): (item: Json) => Json | undefined {
  if (property === undefined)
    throw new ValueError(
      phrase(
        'the filter needs the name of a property after a colon.',
        'Der Filter braucht nach einem Doppelpunkt den Namen einer Eigenschaft.',
      ),
    );
  const key = print(property);
  const path = key
    .split(/\[["']([^"'[\]]*)["']\]/)
    .flatMap((part, index) => (index % 2 ? [part] : splitPath(part).filter(Boolean)));
  return (item) => {
    spend(5 * path.length);
    const exact = isJsonObject(item) ? own(item, key) : undefined;
    return exact === undefined ? follow(item, path) : exact;
  };
}

const byProperty: Reader<unknown> = (_, property) => propertyReader(property);

const byExpression: Reader<unknown> = (context, name, expression) => (item) => {
  spend(50);
  context.push({ [print(name)]: item });
  try {
    return missingAsNull((expression as Expression)(context));
  } finally {
    context.pop();
  }
};

const testOfProperty: Reader<boolean> = (_, property, expected) => {
  const read = propertyReader(property);
  return (item) => (expected === undefined ? isTrue(read(item)) : isSame(read(item) ?? null, expected));
};

const testOfExpression: Reader<boolean> = (context, ...args) => {
  const read = byExpression(context, ...args);
  return (item) => isTrue(read(item));
};

function groupBy(reader: Reader<unknown>): Filter {
  return (context, list, ...args) => {
    const keyOf = reader(context, ...args);
    const groups = new Map<string, { name: Json; items: Json[] }>();
    const value = plain(list);
    for (const item of isJsonObject(value) ? Object.entries(value) : itemsOf(value)) {
      const name = plain(keyOf(item));
      const key = canonicalJson(name);
      spend(key.length);
      const group = groups.get(key) ?? { name, items: [] };
      groups.set(key, group);
      group.items.push(item);
    }
    return [...groups.values()];
  };
}

const searches: Record<string, (items: Json[], test: (item: Json) => boolean) => unknown> = {
  where: (items, test) => items.filter(test),
  reject: (items, test) => items.filter((item) => !test(item)),
  has: (items, test) => items.some(test),
  find: (items, test) => items.find(test),
  find_index(items, test) {
    const index = items.findIndex(test);
    return index < 0 ? undefined : index;
  },
};

function searchFilters(suffix: string, reader: Reader<boolean>): Record<string, Filter> {
  return Object.fromEntries(
    Object.entries(searches).map(([name, search]): [string, Filter] => [
      name + suffix,
      (context, list, ...args) => search(itemsOf(list), reader(context, ...args)),
    ]),
  );
}

function end(index: 0 | -1): Filter {
  return (_, list) => {
    const value = plain(list);
    if (Array.isArray(value)) return value.at(index);
    if (typeof value === 'object') return undefined;
    // Two code units hold any one character.
    return Array.from(index ? print(value).slice(-2) : print(value).slice(0, 2)).at(index);
  };
}

const size: Filter = (_, list) => {
  const value = plain(list) ?? [];
  if (typeof value === 'string' || Array.isArray(value)) return value.length;
  if (isJsonObject(value)) return typeof value.size === 'number' ? value.size : Object.keys(value).length;
  throw new ValueError(
    aboutValue(
      value,
      'has no size. To count its characters, put | append: "" before.',
      'hat keine Länge. Um die Zeichen zu zählen, setzen Sie | append: "" davor.',
    ),
  );
};

export const listFilters: Record<string, Filter> = {
  ...searchFilters('', testOfProperty),
  ...searchFilters('_exp', testOfExpression),
  group_by: groupBy(byProperty),
  group_by_exp: groupBy(byExpression),
  map: (_, list, property) => itemsOf(list).map(propertyReader(property)).map(plain),
  uniq(_, list, property) {
    const read = property === undefined ? plain : propertyReader(property);
    const seen = new Set<string>();
    return itemsOf(list).filter((item) => seen.size < seen.add(canonicalJson(read(item))).size);
  },
  first: end(0),
  last: end(-1),
  size,
};
