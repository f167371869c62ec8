import type { Json } from '../../schemas/json.ts';
import type { Path } from '../../schemas/problems.ts';
import { kindOf } from '../steps/table.ts';
import { dependenciesOf } from './dependencies.ts';
import { failureExit } from './keys.ts';
import { objectOf, textOf } from './loose.ts';
import type { StepOutline, Surroundings } from './types.ts';
import { undoCallOf } from './undo.ts';

export function outlineStep(
  value: Json,
  path: Path,
  unread: ReadonlySet<string>,
  { catalog, callees }: Surroundings,
): StepOutline {
  const raw = objectOf(value);
  const step: StepOutline = {
    path,
    raw,
    id: typeof raw.id === 'number' ? String(raw.id) : textOf(raw.id),
    kind: textOf(raw.kind),
    unread,
    exits: [],
    ends: [],
    branches: [],
    fills: [],
    calls: [],
    undos: [],
    children: [],
    templates: [],
    tests: [],
    named: [],
    instructions: [],
    modelInput: { fields: [], templates: [], hasDocuments: false },
  };
  for (const dependency of dependenciesOf(raw)) {
    if (dependency.type === 'model') continue;
    const { name, holder, valuesKey } = dependency;
    const use = { path: [...path, ...dependency.where], raw: holder, valuesKey };
    if (dependency.type === 'workflow') {
      step.children.push({ ...use, key: name, callee: callees.get(name ?? '') });
      continue;
    }
    const call = { ...use, tool: catalog.get(name ?? ''), values: objectOf(holder[valuesKey]) };
    // A kind lists each undo right after its write.
    const write = dependency.isUndo && step.calls.at(-1);
    if (write) step.undos.push(undoCallOf(call, write));
    else step.calls.push(call);
  }
  for (const [key, read] of Object.entries(kindOf(raw).keys)) read(step, [key]);
  failureExit(step, ['onFailure', 'next']);
  return step;
}
