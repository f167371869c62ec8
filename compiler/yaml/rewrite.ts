import {
  Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Pair,
  parseDocument,
  Scalar,
  YAMLMap,
  YAMLSeq,
  type Node,
} from 'yaml';
import { spendOn } from '../slice.ts';
import { parseSource } from '../source.ts';
import {
  isJsonObject,
  own,
  stringifyJson,
  canonicalJson,
  type Json,
  type JsonObject,
} from '../../schemas/json.ts';

// In this schema every scalar is text, so `01067` and `1.50` are written back as they were typed.
const reading = { schema: 'failsafe', uniqueKeys: false } as const;
const writing = { lineWidth: 110, singleQuote: true };

/** What might be read as a number, a boolean, null or a merge. */
const needsQuotes = /^([-+.]?\d[\w.+-]*|[-+]?\.(inf|nan)|true|false|null|~|<<|)$/i;

const entriesOf = (object: JsonObject) =>
  Object.entries<Json | undefined>(object).flatMap(([key, value]) =>
    value === undefined ? [] : [[key, value] as const],
  );

function nodeOf(value: Json): Node {
  if (Array.isArray(value)) return Object.assign(new YAMLSeq(), { items: value.map(nodeOf) });
  if (isJsonObject(value))
    return Object.assign(new YAMLMap(), {
      items: entriesOf(value).map(([key, part]) => new Pair(nodeOf(key), nodeOf(part))),
    });
  if (typeof value !== 'string') return new Scalar(stringifyJson(value));
  return Object.assign(new Scalar(value), needsQuotes.test(value) && { type: Scalar.QUOTE_SINGLE });
}

export function toYaml(value: Json): string {
  spendOn(value, 25);
  return Object.assign(new Document(null, reading), { contents: nodeOf(value) }).toString(writing);
}

const isSame = (a: Json | undefined, b: Json | undefined) =>
  a === b || (a !== undefined && b !== undefined && stringifyJson(a) === stringifyJson(b));

/** For each item, where it was before: found by its id or its value, or else by its position. */
function formerIndexes(before: Json[], after: Json[]): (number | undefined)[] {
  const identityOf = (item: Json) => stringifyJson(isJsonObject(item) && item.id ? [item.id] : item);
  const free = new Map(before.map((item, index) => [index, identityOf(item)]));
  return after
    .map(identityOf)
    .map((identity) => {
      const index = [...free].find(([, other]) => other === identity)?.[0];
      if (index !== undefined) free.delete(index);
      return index;
    })
    .map((found, index) => found ?? (free.delete(index) ? index : undefined));
}

/** @param unshares Writes out aliases and merges, which would carry a change to other places. */
function patch(node: unknown, before: Json | undefined, after: Json, unshares: boolean): unknown {
  if (isSame(before, after) && !(unshares && (isAlias(node) || isMap(node) || isSeq(node)))) return node;
  if (isSeq(node) && Array.isArray(before) && Array.isArray(after)) {
    const former = formerIndexes(before, after);
    // What stands above the first item is kept on the list, and must move with the item.
    if (isNode(node.items[0]) && node.commentBefore && former[0] !== 0)
      [node.items[0].commentBefore, node.commentBefore] = [node.commentBefore, null];
    if (before.length === 0) node.flow = false;
    node.items = after.map((item, index) => {
      const at = former[index];
      return at === undefined ? nodeOf(item) : patch(node.items[at], before[at], item, unshares);
    });
    return node;
  }
  if (isMap(node) && isJsonObject(before) && isJsonObject(after)) {
    if (node.items.length === 0) node.flow = false;
    const pairs = new Map(node.items.map((pair) => [isScalar(pair.key) ? String(pair.key.value) : '', pair]));
    const merge = unshares ? undefined : pairs.get('<<');
    node.items = entriesOf(after).flatMap(([key, value]) => {
      const pair = pairs.get(key);
      if (pair) return Object.assign(pair, { value: patch(pair.value, own(before, key), value, unshares) });
      return !unshares && isSame(own(before, key), value) ? [] : new Pair(nodeOf(key), nodeOf(value));
    });
    if (merge) node.items.unshift(merge);
    return node;
  }
  const { comment, commentBefore, spaceBefore } = isNode(node) ? node : ({} as Partial<Node>);
  return Object.assign(nodeOf(after), { comment, commentBefore, spaceBefore });
}

/** The source of `changed`, with the comments and the style of the text that it was made from. */
export function rewrite(
  { source, definition }: { source: string; definition: JsonObject },
  changed: JsonObject,
): string {
  spendOn([source, changed], 25);
  const isJson = source.trimStart().startsWith('{');
  for (const unshares of isJson ? [] : [false, true]) {
    const document = parseDocument(source.replace(/\r\n?/g, '\n'), reading);
    Object.assign(document, { contents: patch(document.contents, definition, changed, unshares) });
    const text = document.toString({ ...writing, verifyAliasOrder: false });
    const read = parseSource(text);
    // The text may leave its key to the address.
    if (
      read.ok &&
      isJsonObject(read.value) &&
      canonicalJson({ key: definition.key, ...read.value }) ===
        canonicalJson({ key: definition.key, ...changed })
    )
      return text;
  }
  return toYaml(changed);
}
