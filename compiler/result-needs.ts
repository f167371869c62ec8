import type { Workflow } from '../schemas/definitions/workflow.ts';
import type { Json } from '../schemas/json.ts';
import type { Path } from '../schemas/problems.ts';
import type { NeededValue } from '../schemas/runs/waits.ts';
import { outlineStep } from './outline/step.ts';
import type { StepOutline } from './outline/types.ts';
import { usesOf } from './outline/uses.ts';
import { follow } from './scope.ts';
import { spendOn } from './slice.ts';
import { liquid } from './templates/liquid.ts';
import { referencesIn, templatesIn } from './templates/references.ts';

/** A fill of an action that reads the tool's result. */
export interface ResultFill {
  name: string;
  template: Json;
  /** The places in the result that it reads. An empty path is the whole result. */
  paths: NeededValue['path'][];
  /** It has no default, and a later step would fail or take another way without its value. */
  isNeeded: boolean;
}

/** What a person has to supply when the service's own answer to this action is not to be had. */
export function resultFillsOf(workflow: Workflow, stepId: string): ResultFill[] {
  spendOn(workflow, 10);
  const surroundings = { catalog: new Map(), callees: new Map() };
  const steps = new Map(
    workflow.steps.map((step) => [step.id, outlineStep(step, [], new Set(), surroundings)]),
  );
  const action = steps.get(stepId);
  if (action?.kind !== 'action') return [];
  const needs = new Map([...steps.values()].map((step) => [step, fieldsNeededBy(step)]));

  function isNeededLater(field: string, exits: StepOutline['exits']): boolean {
    // A set also visits what is added to it while it is iterated.
    const reached = new Set(exits.filter(({ isRejection }) => !isRejection).map(({ to }) => steps.get(to)));
    for (const step of reached) {
      if (!step) continue;
      if (needs.get(step)?.has(field)) return true;
      const isFilledAnew = step.fills.some(({ name }) => name === field);
      for (const { to, proves, isRejection } of step.exits)
        if (!proves.includes(field) && (isRejection || !isFilledAnew)) reached.add(steps.get(to));
    }
    return false;
  }

  return action.fills.flatMap(({ name, template = null }) => {
    const references = referencesIn(template).filter((reference) => reference.name === 'result');
    if (references.length === 0) return [];
    const isNeeded = references.some(({ optional }) => !optional) && isNeededLater(name, action.exits);
    return { name, template, paths: resultPathsIn(template), isNeeded };
  });
}

function fieldsNeededBy(step: StepOutline): Set<string> {
  // A rule such as `eq` does not fail without a value, but it would choose a way for the wrong reason.
  const compares = (path: Path) => {
    const op = follow(step.raw, [...path.slice(0, -1), 'op']);
    return op !== 'empty' && op !== 'not_empty';
  };
  const uses = usesOf(step).filter(
    ({ by, optional, path }) => !optional || (by === 'test' && compares(path)),
  );
  return new Set(uses.map(({ name }) => name));
}

function resultPathsIn(template: Json): ResultFill['paths'] {
  spendOn(template, 200);
  return templatesIn(template)
    .flatMap(({ text }) => liquid.globalVariableSegmentsSync(text))
    .filter(([root]) => root === 'result')
    .map(([, ...keys]) => {
      // A key that is computed, as in `result[name]`, is a list. Then all that it may choose from is needed.
      const computed = keys.findIndex((key) => Array.isArray(key));
      return keys.slice(0, computed < 0 ? undefined : computed) as NeededValue['path'];
    });
}
