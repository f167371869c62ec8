import type { Path } from '../../schemas/problems.ts';
import { follow } from '../scope.ts';
import { approval, template, type KeyReader } from './keys.ts';
import { objectOf } from './loose.ts';
import type { Call, Dependency, StepOutline, UndoCall } from './types.ts';

const extras = ['result', 'input'];

/** The tool of the `undo` at `where`, if the step has one there. */
export function undoDependency(step: StepOutline['raw'], where: Path): Dependency[] {
  return follow(step, where) === undefined ? [] : [{ type: 'tool', where, valuesKey: 'input', isUndo: true }];
}

export function undoCallOf(call: Call, write: Call): UndoCall {
  const { approval: inherited } = write.raw;
  const isInherited = call.raw.approval === undefined && inherited !== undefined;
  return { ...call, raw: isInherited ? { ...call.raw, approval: inherited } : call.raw, write };
}

export function hasOwnApproval({ write }: UndoCall): boolean {
  return objectOf(write.raw.undo).approval !== undefined;
}

/** The `undo` of a write. All of its templates and tests see that write's `result` and `input`. */
export const undo: KeyReader = (step, where) => {
  if (follow(step.raw, where) === undefined) return;
  const part: StepOutline = { ...step, templates: [], tests: [] };
  template()(part, [...where, 'input']);
  approval(part, [...where, 'approval']);
  // An action's own fills have their values by the time that it is undone.
  const filled = step.kind === 'action' ? Object.keys(objectOf(step.raw.fills)) : [];
  for (const key of ['templates', 'tests'] as const)
    for (const each of part[key]) step[key].push({ ...each, extras, proven: [...each.proven, ...filled] });
};
