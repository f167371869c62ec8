import { didYouMean, type Issue } from '../../schemas/check.ts';
import { propertyNames } from '../json-schema/navigate.ts';
import { objectOf } from '../outline/loose.ts';
import { unfoldTest } from '../outline/proofs.ts';
import type { Call, Outline } from '../outline/types.ts';
import { hasOwnApproval } from '../outline/undo.ts';
import { splitPath } from '../scope.ts';

// An `approval.when` that can never match lets every write through unasked.

function testsOf({ raw, path }: Call) {
  const when = {
    value: objectOf(raw.approval).when ?? null,
    path: [...path, 'approval', 'when'],
    extras: [],
    proven: [],
  };
  return unfoldTest(when).flatMap(({ value, path: where }) => {
    const { field } = objectOf(value);
    return typeof field === 'string' ? [{ field, path: where }] : [];
  });
}

export function* checkApprovals({ steps }: Outline): Iterable<Issue> {
  const policies = steps.flatMap(({ calls, undos }) => [
    ...calls.map((call) => ({ call, tested: call })),
    // The rules of an undo test the input of its write.
    ...undos.filter(hasOwnApproval).map((call) => ({ call, tested: call.write })),
  ]);
  for (const { call, tested } of policies) {
    const { tool, values, valuesKey } = tested;
    const chosenByModel = valuesKey === 'fixed' && tool ? propertyNames(tool.input, tool.input) : [];
    // Without a schema a model may send any key.
    if (valuesKey === 'fixed' && chosenByModel.length === 0) continue;
    const known = [...Object.keys(values), ...chosenByModel];
    for (const { field, path } of testsOf(call)) {
      const [name, key] = splitPath(field);
      if (name !== 'input' || key === undefined || known.includes(key)) continue;
      const remedy = didYouMean(key, known, 'Name one of its values');
      yield { path: [...path, 'field'], message: `"${key}" is not in this call's input. ${remedy}` };
    }
  }
}
