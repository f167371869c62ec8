import type { Workflow } from '../../schemas/definitions/workflow.ts';
import type { JsonObject } from '../../schemas/json.ts';
import type { FieldState } from '../../schemas/runs/fields.ts';

/** A run as far as it has come. */
export interface PastRun {
  workflow: Workflow;
  input: JsonObject;
  /** The latest state of each field. One that is too large to load is missing. */
  fields: Record<string, FieldState>;
  /** What `run` says in its templates. */
  run?: JsonObject;
  /** Oldest first. */
  steps: PastStep[];
}

export interface PastStep {
  step: string;
  startedAt: Date;
  next?: string;
  /** False if it has failed, was rejected or has timed out. */
  hasFilled: boolean;
  /** The branches of a `parallel` step, or the one run that a `call` has called. */
  below: PastRun[];
}

/** An open run, and the step at which it stands. */
export interface OpenRun extends PastRun {
  at: { step: string; startedAt: Date };
  /** Its place in the list, if its parent calls it for `each`. */
  item?: number;
}
