import { objectOf } from '../outline/loose.ts';
import type { Call, Exit, Outline, StepOutline } from '../outline/types.ts';
import { kindOf } from '../steps/table.ts';

/** A tool that is not known counts as a write. */
export function asks({ raw: { approval }, tool }: Call): 'always' | 'sometimes' | 'never' {
  if (approval === false || (approval === undefined && tool?.readOnly)) return 'never';
  return objectOf(approval).when === undefined ? 'always' : 'sometimes';
}

/** Whether a run leaves by this exit only after an approval. A model may never make its calls, so they do not count. */
function needsApproval({ calls, raw }: StepOutline, { side }: Exit): boolean {
  if (side || raw.onFailure === 'continue') return false;
  return calls.some((call) => call.valuesKey === 'input' && asks(call) === 'always');
}

/**
 * Gives a function that finds, for a step, the routing terms of all paths that reach it without passing an
 * approval. It gives undefined if there is no such path.
 */
export function openWaysIn({ steps }: Outline): (target: StepOutline) => Set<string> | undefined {
  const entries = new Map<string | undefined, { from: StepOutline; terms: string[] }[]>();
  for (const from of steps) {
    for (const exit of from.exits.filter((each) => !needsApproval(from, each))) {
      const terms = [
        ...(exit.side ? [`${exit.side} ${from.id ?? ''}`] : []),
        ...kindOf(from.raw).routingTerms(from, exit),
      ];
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
