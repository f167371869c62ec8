import { ValueError } from '../../compiler/errors.ts';
import { printValue } from '../../compiler/values/text.ts';
import type { ApprovalPolicy } from '../../schemas/definitions/steps.ts';
import type { JsonObject } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { shorten } from '../state.ts';
import type { SeatingContext, SeatingTerms } from './seating-terms.ts';

// What an approval's policy says about one call. It is read when the approval opens, and again after each edit.

export function termsOf({ approvers, count, exclude, escalate }: ApprovalPolicy): SeatingTerms {
  return { named: approvers, count, exclude, escalate };
}

/** A title decides nothing. So if a value is missing for it, the step's name takes its place and the run goes on. */
export async function titleOf(
  { title }: ApprovalPolicy,
  render: SeatingContext['render'],
): Promise<string | undefined> {
  if (title === undefined) return undefined;
  try {
    const text = shorten(printValue(await render(title)).trim(), limits.titleCharacters);
    return text.replace(/\s+/g, ' ').toWellFormed() || undefined;
  } catch (error) {
    if (error instanceof ValueError) return undefined;
    throw error;
  }
}

/** The keys of the input in which `editable` allows no change at all. */
export function lockedKeys({ editable }: ApprovalPolicy, input: JsonObject): string[] {
  if (!editable) return [];
  return Object.keys(input).filter(
    (key) => !editable.some((name) => name === key || name.startsWith(`${key}.`)),
  );
}
