import type { Plan } from '../schemas/definitions/plan.ts';
import type { Place } from '../schemas/runs/execution.ts';
import type { RunState } from './run-state.ts';

// What Temporal needs to know to execute a run.

export function workflowTypeOf({ workflow, version }: RunState, plan: Plan): string {
  return plan.chat ? workflow : `${workflow}@${version ?? 'draft'}`;
}

/** Where a new execution of the run begins. An agent finds its earlier turns in the journal. */
export function placeOf({ position, current }: RunState): Place {
  return { position, step: current.step, turn: 1 };
}
