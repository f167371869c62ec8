import { UnreadablePlan } from '../../engine/failures.ts';
import { checkShape } from '../../schemas/check.ts';
import { Plan } from '../../schemas/definitions/plan.ts';
import { parseJson, stringifyJson } from '../../schemas/json.ts';
import { en } from '../../schemas/phrase.ts';
import { describeProblems } from '../../schemas/problems.ts';
import { withoutLimits } from '../../schemas/without-limits.ts';

/** Raise it when a stored plan would otherwise change its meaning, and upgrade the earlier format in `decodePlan`. */
const currentFormat = 1;

export interface EncodedPlan {
  /** The plans that were stored under data format 2 have no number. Theirs is 1. */
  format?: number;
  /** As JSON. */
  plan: string;
}

/** A published plan stays valid when a limit or a check becomes stricter, so only its structure is checked. */
const StoredPlan = withoutLimits(Plan);

export function encodePlan(plan: Plan): EncodedPlan {
  return { format: currentFormat, plan: stringifyJson(plan) };
}

export function decodePlan(id: string, { format = 1, plan }: EncodedPlan): Plan {
  if (format !== currentFormat) {
    throw new UnreadablePlan(
      `The plan ${id} has format ${format}, and this Stellwerk reads format ${currentFormat}. ` +
        'Use the Stellwerk that stored it.',
    );
  }
  const damaged = (cause: string) =>
    new UnreadablePlan(`The plan ${id} is damaged: ${cause}. Restore it from a backup.`);
  let value;
  try {
    value = parseJson(plan);
  } catch {
    // The parser's message would quote the plan, which the caller may have no right to read.
    throw damaged('it is not JSON');
  }
  const checked = checkShape(StoredPlan, value);
  if (!checked.ok) throw damaged(en(describeProblems(checked.problems.slice(0, 1))));
  return checked.value;
}
