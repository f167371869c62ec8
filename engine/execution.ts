import type { Plan } from '../schemas/definitions/plan.ts';
import type { Place } from '../schemas/runs/execution.ts';
import type { RunState } from './run-state.ts';

// What Temporal needs to know to execute a run.

export function workflowTypeOf({ workflow, version }: RunState, plan: Plan): string {
  return plan.chat ? workflow : `${workflow}@${version ?? 'draft'}`;
}

/** Temporal allows a summary 400 bytes, and a character has up to four. */
const longestName = 80;

/** What Temporal's Web UI calls the execution. A branch is named after its first step. */
export function summaryOf({ number, branch, undoes }: RunState, { workflow }: Plan): string {
  if (undoes) return `Run ${number}, undo of run ${undoes.number}`;
  if (!branch) return `Run ${number}`;
  const name = workflow.steps.find(({ id }) => id === branch.name)?.name ?? branch.name;
  return `Run ${number}, branch ${Array.from(name).slice(0, longestName).join('')}`;
}

/** Where a new execution of the run begins. An agent finds its earlier turns in the journal. */
export function placeOf({ position, current }: RunState): Place {
  return { position, step: current.step, turn: 1 };
}
