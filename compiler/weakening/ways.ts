import { canonicalJson } from '../../schemas/json.ts';
import { listOf, objectOf } from '../outline/loose.ts';
import type { Call, Exit, Outline, StepOutline } from '../outline/types.ts';

/** A tool that is not known counts as a write. */
export function asks({ raw: { approval }, tool }: Call): 'always' | 'sometimes' | 'never' {
  if (approval === false || (approval === undefined && tool?.readOnly)) return 'never';
  return objectOf(approval).when === undefined ? 'always' : 'sometimes';
}

function needsApproval({ kind, calls, raw }: StepOutline, { isRejection }: Exit): boolean {
  return (
    kind === 'action' &&
    !isRejection &&
    raw.onFailure !== 'continue' &&
    calls.every((call) => asks(call) === 'always')
  );
}

/** What, in this step, decides whether a run goes on by this exit. */
function termsOf({ kind, id, raw }: StepOutline, { path }: Exit): string[] {
  if (kind === 'set') return [canonicalJson(raw.fills)];
  if (kind !== 'condition') return [];
  const rule = path.at(-1) === 'otherwise' ? undefined : Number(path.at(-2));
  const tests = listOf(raw.rules).map((each) => ({ ...objectOf(each), next: null }));
  return [
    canonicalJson([
      id,
      rule,
      raw.onFailure === 'continue',
      tests.slice(0, rule === undefined ? rule : rule + 1),
    ]),
  ];
}

/**
 * Gives, for a step, all that decides whether a run gets to it without an approval on the way,
 * or undefined if none can.
 */
export function openWaysIn({ steps }: Outline): (target: StepOutline) => Set<string> | undefined {
  const entries = new Map<string | undefined, { from: StepOutline; terms: string[] }[]>();
  for (const from of steps) {
    for (const exit of from.exits.filter((each) => !needsApproval(from, each))) {
      const terms = exit.isRejection ? [`rejected ${from.id ?? ''}`] : termsOf(from, exit);
      entries.set(exit.to, [...(entries.get(exit.to) ?? []), { from, terms }]);
    }
  }
  return (target) => {
    const all = new Set<string>();
    const reached = new Set([target]);
    // A set visits what is added while it is iterated.
    for (const { id } of reached) {
      for (const { from, terms } of entries.get(id) ?? []) {
        reached.add(from);
        for (const term of terms) all.add(term);
      }
    }
    return steps[0] && reached.has(steps[0]) ? all : undefined;
  };
}
