import type { Test } from '../../schemas/definitions/rules.ts';
import type { Json, JsonObject } from '../../schemas/json.ts';
import type { Fields } from '../../schemas/runs/fields.ts';
import { ValueError } from '../errors.ts';
import { isEmpty, matches } from '../rules.ts';
import { follow, splitPath } from '../scope.ts';
import { traceBack } from './backward.ts';
import { Sheet, type PassedCondition, type View } from './cells.ts';
import {
  addChange,
  changesAt,
  differences,
  doubtsAt,
  isKnown,
  readAt,
  readsOf,
  scopeAfter,
  valueBefore,
  type Keys,
  type Read,
} from './changes.ts';
import { restoreState, traceForward } from './forward.ts';
import type { OpenRun } from './history.ts';

// What if the run had had an approver's edited values from its start? The edit is traced back to the fields that the
// input was made of, and from there on to everything else that was made of those. The conditions that the run has
// passed are then tried again.

export interface EditQuestion {
  /** The root first, and last the run that waits. */
  line: OpenRun[];
  proposed: JsonObject;
  edited: JsonObject;
  /** Templates that are to be worked out again, by their keys in the approval. */
  terms: Record<string, Json>;
}

export interface EditJudgement {
  /** The first condition that would have chosen another path, or of which that cannot be told. */
  detour?: { input: Keys; step: string; isCertain: boolean };
  /** The terms that read a field whose value cannot be told, each with the input that makes it so. */
  unknownTerms: { term: string; input: Keys }[];
  /** The fields that the terms read, as they would have been. Those that stay as they are are left out. */
  fields: Fields;
}

export function judgeEdit({ line, proposed, edited, terms }: EditQuestion): EditJudgement {
  const sheet = new Sheet();
  const { call, view } = sheet.follow(line, proposed);
  for (const cell of sheet.cells) restoreState(cell);
  for (const part of differences(proposed, edited))
    addChange(call, { ...part, cause: part.path, certainty: 'known' });
  for (const cell of sheet.cells.toReversed()) traceBack(cell);
  for (const cell of sheet.cells) traceForward(cell);

  const changed = new Set(
    readsOf(terms, view).flatMap((read) => (changesAt(read).length > 0 ? read.cell : [])),
  );
  return {
    detour: sheet.conditions.map(detourAt).find((detour) => detour !== undefined),
    unknownTerms: Object.entries(terms).flatMap(([term, template]) => {
      const [doubt] = readsOf(template, view).flatMap((read) => (isKnown(read) ? [] : changesAt(read)));
      return doubt ? { term, input: doubt.cause } : [];
    }),
    fields: scopeAfter({
      ...view,
      cells: new Map([...view.cells].filter(([, cell]) => changed.has(cell) && cell.state)),
    }).fields,
  };
}

function detourAt(passed: PassedCondition): EditJudgement['detour'] {
  const { rules, otherwise, id: step } = passed.condition;
  const [change] = rules.flatMap((rule) => testedBy(rule, passed)).flatMap(changesAt);
  if (!change) return undefined;
  const leadsTo = (next: string | undefined) =>
    next === passed.next ? undefined : { input: change.cause, step, isCertain: true };
  const scope = scopeAfter(passed);
  for (const rule of rules) {
    const unknown = testedBy(rule, passed).find((read) => !canBeTested(read));
    if (unknown) return { input: (doubtsAt(unknown)[0] ?? change).cause, step, isCertain: false };
    try {
      if (matches(rule, scope)) return leadsTo(rule.next);
    } catch (error) {
      if (!(error instanceof ValueError)) throw error;
      // The condition would have failed on this value.
      return { input: change.cause, step, isCertain: true };
    }
  }
  return leadsTo(otherwise);
}

interface Tested extends Read {
  /** The rule only asks whether there is a value. */
  isPresence?: boolean;
}

function testedBy({ all = [], any = [], field, op = 'not_empty', value }: Test, view: View): Tested[] {
  const isPresence = op === 'empty' || op === 'not_empty';
  return [
    ...(field === undefined ? [] : readAt(view, splitPath(field)).map((read) => ({ ...read, isPresence }))),
    ...readsOf(value, view),
    ...[...all, ...any].flatMap((test) => testedBy(test, view)),
  ];
}

/** A value that would have been another one is still a value, which is all that some rules ask. */
function canBeTested(read: Tested): boolean {
  if (isKnown(read)) return true;
  const hadValue = !isEmpty(follow(valueBefore(read.cell), read.path));
  return (
    read.isPresence === true && hadValue && doubtsAt(read).every(({ certainty }) => certainty === 'other')
  );
}
