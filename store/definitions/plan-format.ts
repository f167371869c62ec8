import { UnreadablePlan } from '../../engine/failures.ts';
import { checkShape } from '../../schemas/check.ts';
import { Plan } from '../../schemas/definitions/plan.ts';
import { parseJson, stringifyJson } from '../../schemas/json.ts';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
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
      phrase(
        `The plan ${id} has format ${format}, and this Stellwerk reads format ${currentFormat}. Use the Stellwerk that stored it.`,
        `Der Plan ${id} hat das Format ${format}, dieses Stellwerk liest aber Format ${currentFormat}. Verwenden Sie das Stellwerk, das ihn gespeichert hat.`,
      ),
    );
  }
  const damaged = (cause: Phrase) =>
    new UnreadablePlan(
      phrase(
        `The plan ${id} is damaged: ${en(cause)}. Restore it from a backup.`,
        `Der Plan ${id} ist beschädigt: ${de(cause)}. Der Betreiber kann ihn aus einer Sicherung wiederherstellen.`,
      ),
    );
  let value;
  try {
    value = parseJson(plan);
  } catch {
    // The parser's message would quote the plan, which the caller may have no right to read.
    throw damaged(phrase('it is not JSON', 'Er ist kein JSON'));
  }
  const checked = checkShape(StoredPlan, value);
  if (!checked.ok) throw damaged(describeProblems(checked.problems.slice(0, 1)));
  return checked.value;
}
