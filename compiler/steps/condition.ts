import { canonicalJson, type JsonObject } from '../../schemas/json.ts';
import { provingExit, test } from '../outline/keys.ts';
import { listOf, objectOf } from '../outline/loose.ts';
import { withProofs } from '../outline/proofs.ts';
import type { Exit, StepOutline } from '../outline/types.ts';
import type { StepKindOf } from './kind.ts';

export const condition: StepKindOf<'condition'> = {
  keys: {
    rules(step, where) {
      // A rule is tried only if all before it have not matched, which can prove that a field has a value.
      let proven: string[] = [];
      for (const [index, rule] of listOf(step.raw.rules).entries()) {
        test([], proven)(step, [...where, index]);
        provingExit(withProofs(proven, rule, true))(step, [...where, index, 'next']);
        proven = withProofs(proven, rule, false);
      }
    },
    otherwise: (step, where) => provingExit(provenOtherwise(step.raw))(step, where),
  },
  dependencies: () => [],
  originsOfFills: () => [],
  routingTerms,
  chooses: true,
  hasResult: false,
};

/** With `onFailure: continue` a run also goes on at `otherwise` when a rule fails, and that proves nothing. */
function provenOtherwise({ rules, onFailure }: JsonObject): string[] {
  if (onFailure === 'continue') return [];
  return listOf(rules).reduce<string[]>((proven, rule) => withProofs(proven, rule, false), []);
}

/** An exit depends on its own rule and on all rules before it. */
function routingTerms({ id, raw }: StepOutline, { path }: Exit): string[] {
  const rule = path.at(-1) === 'otherwise' ? undefined : Number(path.at(-2));
  const tests = listOf(raw.rules).map((each) => ({ ...objectOf(each), next: null }));
  const tried = rule === undefined ? tests : tests.slice(0, rule + 1);
  return [canonicalJson([id, rule, raw.onFailure === 'continue', tried])];
}
