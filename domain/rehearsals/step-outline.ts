import { branchesAround, linkBranches } from '../../compiler/outline/branches.ts';
import { dependenciesOf } from '../../compiler/outline/dependencies.ts';
import { outlineStep } from '../../compiler/outline/step.ts';
import type { Step, ToolUse } from '../../schemas/definitions/steps.ts';

// What rehearsals need to know of a step. It comes from the compiler's table, so that no kind is listed here.

const dependencies = (step: Step | undefined) =>
  (step ? dependenciesOf(step) : []).filter((each) => each.type === 'model' || !each.isUndo);

export function toolUsesOf(step: Step | undefined): Pick<ToolUse, 'tool' | 'approval'>[] {
  return dependencies(step).flatMap(({ type, holder }) => (type === 'tool' ? (holder as ToolUse) : []));
}

export function workflowsOf(step: Step): string[] {
  return dependencies(step).flatMap(({ type, name }) =>
    type === 'workflow' && name !== undefined ? name : [],
  );
}

/** Whether the definition itself gives the values of the step's call, as opposed to a model that chooses calls. */
export function hasFixedCall(step: Step): boolean {
  return dependencies(step).some((each) => each.type !== 'model' && each.valuesKey === 'input');
}

function outlineOf(step: Step) {
  // Only the names of the fills matter here, and parsing a huge template would hold up the worker.
  const fills = 'fills' in step && {
    fills: Object.fromEntries(Object.keys(step.fills ?? {}).map((name) => [name, null])),
  };
  return outlineStep({ ...step, ...fills }, [], new Set(), {
    catalog: new Map(),
    callees: new Map(),
  });
}

export function exitsOf(step: Step): string[] {
  return outlineOf(step).exits.map(({ to }) => to);
}

/** Where a replay goes on once the branches around this step have ended: at the branches after them, and at their joins. */
export function exitsBeyondBranches(steps: Step[], id: string): string[] {
  const outlines = new Map(steps.map((step) => [step.id, outlineOf(step)]));
  linkBranches([...outlines.values()], outlines);
  const step = outlines.get(id);
  return (step ? branchesAround(step) : []).flatMap(({ parallel: { exits }, entry }) =>
    exits.filter((exit, index) => exit.role !== 'fork' || index > exits.indexOf(entry)).map(({ to }) => to),
  );
}

export function namesFilledIn(step: Step): string[] {
  const { fills, exits } = outlineOf(step);
  const ofExits = exits.flatMap(({ side }) => (side === 'rejection' || side === 'failure' ? side : []));
  return [...fills.map(({ name }) => name), ...ofExits];
}
