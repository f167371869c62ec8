import type { Step, ToolUse, Undo } from '../schemas/definitions/steps.ts';
import type { Workflow } from '../schemas/definitions/workflow.ts';
import type { Json } from '../schemas/json.ts';
import { namesTestedBy } from './rules.ts';
import { namesUsedBy } from './templates/references.ts';
import { hasFieldNamed } from './yielding-names.ts';

// What a published step says about taking back one of its writes.

/** An action, or one tool of an agent, that has an `undo`. */
export interface Undoable {
  approval?: ToolUse['approval'];
  undo: Undo;
  /** The write has values that neither a model nor an approver can change. */
  hasFixedValues: boolean;
}

/** Undefined unless the step has an `undo` for what it writes with this tool. */
export function undoableIn(step: Step | undefined, tool: string): Undoable | undefined {
  const uses = step?.kind === 'action' ? [step] : step?.kind === 'agent' ? step.tools : [];
  const use = uses.find((each) => each.tool === tool);
  if (!use?.undo) return undefined;
  const hasFixedValues = 'fixed' in use && Object.keys(use.fixed).length > 0;
  return { approval: use.approval, undo: use.undo, hasFixedValues };
}

/** Its own rules, or else those of its write. An undo run has no other path, so `onReject` is not among them. */
export function approvalOfUndo({ approval, undo }: Undoable): ToolUse['approval'] {
  if (undo.approval !== undefined) return undo.approval;
  return typeof approval === 'object' ? { ...approval, onReject: undefined } : approval;
}

/** The fields that the undo reads, in its input and in its approval, and `result`, `input` or `run`. */
export function namesUsedByUndo(undoable: Undoable): string[] {
  const approval = approvalOfUndo(undoable);
  const { when, show = [], ...templates } = typeof approval === 'object' ? approval : {};
  const names = namesUsedBy([undoable.undo.input ?? {}, templates]);
  return [...new Set([...names, ...show, ...(when ? namesTestedBy(when) : [])])];
}

/**
 * The fills of an action that its undo reads, and that nothing else in the workflow fills. Before the write, such a field
 * has no value or that of an earlier visit. So the undo gets the value that this very write gave it.
 */
export function ownFillsUsedByUndo(
  workflow: Workflow,
  step: Step | undefined,
): [name: string, template: Json][] {
  const undoable = step?.kind === 'action' && undoableIn(step, step.tool);
  if (!undoable) return [];
  const names = namesUsedByUndo(undoable);
  const rest = { ...workflow, steps: workflow.steps.filter(({ id }) => id !== step.id) };
  return Object.entries(step.fills).filter(([name]) => names.includes(name) && !hasFieldNamed(rest, name));
}
