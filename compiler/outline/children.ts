import type { Callees } from '../../schemas/definitions/plan.ts';
import type { Json, JsonObject } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import type { Path } from '../../schemas/problems.ts';
import { listOf, objectOf, textOf } from './loose.ts';
import type { ChildUse } from './types.ts';

export function childUsesOf(step: JsonObject, path: Path, callees: Callees = new Map()): ChildUse[] {
  const use = (value: Json, where: Path, valuesKey: ChildUse['valuesKey']): ChildUse => {
    const raw = objectOf(value);
    const key = textOf(raw.workflow);
    return { path: [...path, ...where], raw, key, callee: callees.get(key ?? ''), valuesKey };
  };
  if (step.kind === 'call') return [use(step, [], 'input')];
  if (step.kind !== 'supervisor') return [];
  return listOf(step.workflows)
    .slice(0, limits.workflowsPerSupervisor)
    .map((entry, index) => use(entry, ['workflows', index], 'fixed'));
}

/** Every place where a definition calls a workflow. */
export function calledIn(definition: JsonObject): { key: string; path: Path }[] {
  return listOf(definition.steps)
    .slice(0, limits.stepsPerWorkflow)
    .flatMap((step, index) => childUsesOf(objectOf(step), ['steps', index]))
    .flatMap(({ key, path }) => (key === undefined ? [] : [{ key, path: [...path, 'workflow'] }]));
}

export function calledKeys(definition: JsonObject): string[] {
  return [...new Set(calledIn(definition).map(({ key }) => key))];
}
