import type { Json } from '../../schemas/json.ts';
import type { Path } from '../../schemas/problems.ts';
import { kindOf } from '../steps/table.ts';
import { dependenciesOf } from './dependencies.ts';
import { failureExit } from './keys.ts';
import { objectOf, textOf } from './loose.ts';
import type { StepOutline, Surroundings } from './types.ts';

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
    if (dependency.type === 'tool')
      step.calls.push({ ...use, tool: catalog.get(name ?? ''), values: objectOf(holder[valuesKey]) });
    else step.children.push({ ...use, key: name, callee: callees.get(name ?? '') });
  }
  for (const [key, read] of Object.entries(kindOf(raw).keys)) read(step, [key]);
  failureExit(step, ['onFailure', 'next']);
  return step;
}
