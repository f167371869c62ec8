import { verbatim } from '../../schemas/phrase.ts';
import type { MoveReason } from '../../schemas/runs/move.ts';
import { checkOrigins } from '../checks/origins.ts';
import type { Source } from '../origins/sources.ts';
import { Trace } from '../origins/trace.ts';
import type { Outline } from '../outline/types.ts';
import { findMissingFields, findUnfitFields } from './missing-fields.ts';
import { outlined } from './places.ts';
import type { MoveQuestion, Standpoint } from './question.ts';
import { findRepeatedWrites, findRepeatsAfterRestore } from './repeated-writes.ts';
import { findSkippedChecks } from './skipped-checks.ts';
import { stepAt } from './ways.ts';

// The entry point of this folder. It compares what lies ahead of a run in its own version and in another.
// engine/moving/visit.ts judges the step at which the run stands.

export function judgeMove(question: MoveQuestion): MoveReason[] {
  const { standpoints } = question;
  const [from, to] = [outlined(question.from), outlined(question.to)];
  const lost = standpoints.filter((standpoint) => !hasPlaceFor(to, standpoint));
  if (lost.length > 0) return lost.map(({ step }) => ({ type: 'step_missing', step }));
  return [
    ...findMissingFields(from, to, standpoints),
    ...findUnfitFields(to, standpoints),
    ...findRepeatedWrites(question),
    ...findRepeatsAfterRestore(question),
    ...findSkippedChecks(question),
    ...standpoints.flatMap((standpoint) => findNewExposures(from, to, standpoint)),
  ];
}

function hasPlaceFor({ trigger, stepsById }: Outline, { step, branch }: Standpoint): boolean {
  if (step === null) return trigger.raw.responsibility !== undefined;
  return stepsById.has(step) && stepsById.get(step)?.within?.entry.to === branch;
}

/**
 * Publishing has checked that no stranger can choose where an unapproved write goes. But it has assumed that the new
 * version has filled all fields, and this run may have filled one from outside.
 */
function findNewExposures(from: Outline, to: Outline, standpoint: Standpoint): MoveReason[] {
  const step = stepAt(from, standpoint);
  const names = [...standpoint.foreign, ...(step ? new Trace(from).sourcesAt(step).keys() : [])];
  const given = names
    .filter((name) => standpoint.fields.includes(name))
    .map((name): Source => [name, verbatim(name)]);
  const known = exposedSteps(from, standpoint, given);
  return exposedSteps(to, standpoint, given).flatMap((id): MoveReason[] =>
    known.includes(id) ? [] : [{ type: 'outside_content', step: id }],
  );
}

function exposedSteps(outline: Outline, standpoint: Standpoint, given: Source[]): string[] {
  const first = stepAt(outline, standpoint);
  if (!first || given.length === 0) return [];
  // The check begins at the first of the steps.
  const steps = [first, ...outline.steps.filter((step) => step !== first)];
  const issues = checkOrigins({ ...outline, steps }, given);
  return issues.map(({ path: [, index] }) => outline.steps[Number(index)]?.id ?? '');
}
