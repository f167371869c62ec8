import type { Test } from '../../schemas/definitions/rules.ts';
import type { ConditionStep } from '../../schemas/definitions/steps.ts';
import { ValueError } from '../errors.ts';
import { asksForApproval, isEmpty, matches } from '../rules.ts';
import { follow, splitPath } from '../scope.ts';
import { spend } from '../slice.ts';
import type { PassedCondition, View } from './cells.ts';
import {
  changesAt,
  doubtsAt,
  isKnown,
  readAt,
  readsOf,
  scopeAfter,
  valueBefore,
  type Change,
  type Keys,
  type Read,
} from './changes.ts';

// Tries the conditions that a run has passed again, on the values as an edit would have made them.

/** A condition that would have chosen another path, or of which that cannot be told. */
export interface Detour {
  /** The edited input that causes it. */
  input: Keys;
  step: string;
  isCertain: boolean;
}

/** @param conditions Oldest first. */
export function firstDetour(conditions: PassedCondition[]): Detour | undefined {
  const affected = conditions
    .map((passed) => ({
      passed,
      changes: testsOf(passed)
        .flatMap((test) => testedBy(test, passed))
        .flatMap(changesAt),
    }))
    .filter(({ changes }) => changes.length > 0);
  for (const [index, { passed, changes }] of affected.entries()) {
    const [change] = changes;
    const detour = change && ('when' in passed ? missedApproval(passed, change) : otherPath(passed, change));
    if (!detour) continue;
    // In a loop that has a value corrected until it fits, it cannot be told what the earlier tries would have been.
    // That does not matter, since the same condition tests the edited value in a later turn.
    spend(affected.length * changes.length);
    const retested = affected
      .slice(index + 1)
      .filter((later) => later.passed.run === passed.run && later.passed.step === passed.step)
      .flatMap((later) => later.changes.map(({ cause }) => cause));
    if (detour.isCertain || !changes.every(({ cause }) => retested.includes(cause))) return detour;
  }
  return undefined;
}

function testsOf(passed: PassedCondition): Test[] {
  return 'when' in passed ? [passed.when] : passed.condition.rules;
}

function otherPath(
  passed: PassedCondition & { condition: ConditionStep; next: string | undefined },
  change: Change,
): Detour | undefined {
  const certain = { input: change.cause, step: passed.step, isCertain: true };
  const leadsTo = (next: string | undefined) => (next === passed.next ? undefined : certain);
  const scope = scopeAfter(passed);
  for (const rule of passed.condition.rules) {
    const doubt = doubtAbout(rule, passed, change);
    if (doubt) return doubt;
    const isMatch = tryToTest(() => matches(rule, scope));
    if (isMatch === undefined) return certain;
    if (isMatch) return leadsTo(rule.next);
  }
  return leadsTo(passed.condition.otherwise);
}

/** An earlier write that went through unasked, and would have waited for someone. The opposite does no harm. */
function missedApproval(passed: PassedCondition & { when: Test }, change: Change): Detour | undefined {
  const { when, cells, step } = passed;
  const unchanged = new Map([...cells].map(([name, cell]) => [name, { ...cell, changes: [] }]));
  const asks = (view: View) => tryToTest(() => asksForApproval(when, scopeAfter(view)));
  const hasAsked = [...cells.values()].every(({ state }) => state) && asks({ ...passed, cells: unchanged });
  if (hasAsked) return undefined;
  const doubt = doubtAbout(when, passed, change);
  return doubt ?? (asks(passed) === false ? undefined : { input: change.cause, step, isCertain: true });
}

function doubtAbout(test: Test, passed: PassedCondition, change: Change): Detour | undefined {
  const unknown = testedBy(test, passed).find((read) => !canBeTested(read));
  return unknown && { input: (doubtsAt(unknown)[0] ?? change).cause, step: passed.step, isCertain: false };
}

/** Undefined if the test would have failed its step on these values. */
function tryToTest(test: () => boolean): boolean | undefined {
  try {
    return test();
  } catch (error) {
    if (error instanceof ValueError) return undefined;
    throw error;
  }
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
