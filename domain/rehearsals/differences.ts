import {
  canonicalJson,
  isJsonObject,
  own,
  stringifyJson,
  textOrJson,
  type Json,
} from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { formatPath, type Path } from '../../schemas/problems.ts';
import type { Change, RehearsedRun, ValueChange } from '../../schemas/rehearsals/rehearsal.ts';

export const isSame = (a: unknown, b: unknown): boolean => canonicalJson([a]) === canonicalJson([b]);

type Maybe = Json | undefined;

function partsOf(value: Maybe, asList: boolean): Record<string, Json> | undefined {
  if (value === undefined) return {};
  if (asList) return Array.isArray(value) ? Object.fromEntries(value.entries()) : undefined;
  return isJsonObject(value) ? value : undefined;
}

/** One entry for each plain value that differs. */
export function differences(before: Maybe, after: Maybe, path: Path = []): ValueChange[] {
  if ((before === undefined) === (after === undefined) && isSame(before, after)) return [];
  const asList = Array.isArray(before ?? after);
  const [old, now] = [partsOf(before, asList), partsOf(after, asList)];
  const keys = old && now ? [...new Set([...Object.keys(old), ...Object.keys(now)])] : [];
  if (!old || !now || keys.length === 0) return [{ path: formatPath(path), before, after }];
  return keys.flatMap((key) =>
    differences(own(old, key), own(now, key), [...path, asList ? Number(key) : key]),
  );
}

export function effectOf(before: unknown, after: unknown): Change['effect'] {
  if (before === undefined) return 'added';
  return after === undefined ? 'removed' : 'changed';
}

/** A long value is cut around the place where the two part. */
function shortened(change: ValueChange): ValueChange {
  const most = limits.changedValueCharacters;
  const [before = '', after = ''] = [change.before, change.after].map((value) =>
    value === undefined ? undefined : textOrJson(value),
  );
  if (before.length <= most && after.length <= most) return change;
  let shared = 0;
  while (shared < before.length && before[shared] === after[shared]) shared++;
  const from = Math.max(shared - 200, 0);
  const cut = (value: Maybe, text: string) =>
    value === undefined
      ? undefined
      : `${from ? '…' : ''}${text.slice(from, from + most).toWellFormed()}${text.length > from + most ? '…' : ''}`;
  return { path: change.path, before: cut(change.before, before), after: cut(change.after, after) };
}

export function withinLimits(all: Change[]): Pick<RehearsedRun, 'changes' | 'abridged'> {
  let room: number = limits.changesCharacters;
  let abridged: true | undefined;
  const fits = (part: object) => (room -= stringifyJson(part).length) >= 0;
  const changes: Change[] = [];
  for (const change of all) {
    if (!fits({ ...change, values: [] })) return { changes, abridged: true };
    const values = change.values.map(shortened).filter(fits);
    if (change.values.some((value, index) => value !== values[index])) abridged = true;
    changes.push({ ...change, values });
  }
  return { changes, abridged };
}
