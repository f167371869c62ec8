import { canonicalJson, isJsonObject, own, type Json } from '../../schemas/json.ts';
import { ValueError } from '../errors.ts';
import { follow, type Scope } from '../scope.ts';
import { spend, spendOn } from '../slice.ts';
import { liquid } from '../templates/liquid.ts';
import { templatesIn } from '../templates/references.ts';
import { render } from '../templates/render.ts';
import type { Cell, View } from './cells.ts';

// How a cell would differ if the edited values had been the proposed ones.

/** The keys that lead into a value. */
export type Keys = string[];

export interface Change {
  /** The edited input that it follows from. */
  cause: Keys;
  path: Keys;
  /**
   * `known`: the value would be `to`. `other`: it would have to be another, and nothing says which.
   * `open`: it was made of something that changes, and might even be missing.
   */
  certainty: 'known' | 'other' | 'open';
  from?: Json;
  to?: Json;
  /** The value of a model, a service or a person from whose change this one was guessed. */
  guessedFrom?: Cell;
}

/** A place in a cell that a template or a rule reads. */
export interface Read {
  cell: Cell;
  path: Keys;
  /** False if it reads something that is worked out from this place. */
  isExact?: boolean;
}

export const startsWith = (path: Keys, start: Keys): boolean =>
  start.length <= path.length && start.every((key, index) => key === path[index]);

const overlap = (a: Keys, b: Keys): boolean => startsWith(a, b) || startsWith(b, a);

/** The smallest parts in which two values differ. A list of another length differs as a whole. */
export function differences(
  from: Json | undefined,
  to: Json | undefined,
  path: Keys = [],
): Pick<Change, 'path' | 'from' | 'to'>[] {
  if (isJsonObject(from) && isJsonObject(to)) {
    const keys = [...new Set([...Object.keys(from), ...Object.keys(to)])];
    return keys.flatMap((key) => differences(own(from, key), own(to, key), [...path, key]));
  }
  if (Array.isArray(from) && Array.isArray(to) && from.length === to.length)
    return from.flatMap((item, index) => differences(item, to[index], [...path, String(index)]));
  const isSame =
    from === undefined || to === undefined ? from === to : canonicalJson(from) === canonicalJson(to);
  return isSame ? [] : [{ path, from, to }];
}

/** If two edits would make the same value into different ones, it cannot be told which holds. */
export function addChange(cell: Cell, change: Change): void {
  spend(10 + cell.changes.length);
  const same = cell.changes.filter(
    ({ path }) => path.length === change.path.length && startsWith(path, change.path),
  );
  const agrees = (other: Change) =>
    other.certainty === change.certainty && differences(other.to, change.to).length === 0;
  if (same.some(agrees)) return;
  const clashes = change.certainty === 'known' && same.some(({ certainty }) => certainty === 'known');
  cell.changes.push(clashes ? { ...change, certainty: 'other', to: undefined } : change);
}

export function changesAt({ cell, path }: Read): Change[] {
  spend(1 + cell.changes.length);
  return cell.changes.filter((change) => overlap(change.path, path));
}

/** The changes that leave the value at this place unknown. A known part of a value that is otherwise open stays known. */
export function doubtsAt(read: Read): Change[] {
  const changes = changesAt(read);
  const covering = changes.filter(
    ({ certainty, path }) => certainty === 'known' && startsWith(read.path, path),
  );
  return changes.filter(
    ({ certainty, path }) =>
      certainty !== 'known' && !covering.some((known) => known.path.length > path.length),
  );
}

/** The name under which a field reads the object that it is a part of, such as all that a model has filled. */
export const wholeName = '_whole';

/** The place that a path reads. It stops before `size`, `first`, `last` or a computed key, which depend on the whole value. */
export function readAt({ cells }: View, [name, ...keys]: readonly unknown[]): Read[] {
  const cell = cells.get(String(name));
  if (!cell) return [];
  const path: Keys = [];
  for (const key of keys) {
    if (typeof key !== 'string' && typeof key !== 'number') break;
    const isOwnKey = name === wholeName || isJsonObject(follow(valueBefore(cell), path));
    if (!isOwnKey && /^(size|first|last|-\d+)$/.test(String(key))) break;
    path.push(String(key));
  }
  return [{ cell, path, isExact: path.length === keys.length }];
}

export function readsOf(template: Json | undefined, view: View): Read[] {
  spendOn(template, 200);
  return templatesIn(template)
    .flatMap(({ text }) => liquid.globalVariableSegmentsSync(text))
    .flatMap((segments) => readAt(view, segments));
}

function withPart(whole: Json | undefined, [key, ...rest]: Keys, part: Json | undefined): Json | undefined {
  if (key === undefined) return part;
  spendOn(isJsonObject(whole) ? Object.keys(whole) : Array.isArray(whole) && whole.length);
  if (Array.isArray(whole))
    return whole.map((item, index) => (String(index) === key ? (withPart(item, rest, part) ?? null) : item));
  const { [key]: before, ...others } = isJsonObject(whole) ? whole : {};
  const after = withPart(before, rest, part);
  return after === undefined ? others : { ...others, [key]: after };
}

/** The value that the cell had. */
export function valueBefore({ state }: Cell): Json | undefined {
  return state && 'value' in state ? state.value : undefined;
}

/** Whether the value at this place can be given with its changes. */
export function isKnown(read: Read): boolean {
  const isCovered = changesAt(read).some(
    ({ certainty, path }) => certainty === 'known' && startsWith(read.path, path),
  );
  return doubtsAt(read).length === 0 && (read.cell.state !== undefined || isCovered);
}

/** What a template sees with all known changes. @param tried One more change, which is not noted yet. */
export function scopeAfter({ cells, setting }: View, tried?: Read & { to: Json | undefined }): Scope {
  const fields: Scope['fields'] = {};
  for (const [name, cell] of cells) {
    const known = cell.changes.filter(({ certainty }) => certainty === 'known');
    const changes = [
      ...known.sort((a, b) => a.path.length - b.path.length),
      ...(tried?.cell === cell ? [tried] : []),
    ];
    const value = changes.reduce((whole, { path, to }) => withPart(whole, path, to), valueBefore(cell));
    if (value !== undefined) fields[name] = { value, origins: [] };
  }
  return { ...setting, fields };
}

/** Undefined if the template cannot be rendered over these values. */
export function tryToRender(template: Json, scope: Scope): { value: Json | undefined } | undefined {
  try {
    return { value: render(template, scope) };
  } catch (error) {
    if (error instanceof ValueError) return undefined;
    throw error;
  }
}
