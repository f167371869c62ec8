import type { Skeleton } from '../definitions/plan.ts';
import type { EndStatus } from './run.ts';
import type { WaitsOn } from './search-attributes.ts';
import type { ReceivedSignal } from './signals.ts';

// Everything here is stored in Temporal's history: ids, counts and choices, never users' values.

export interface RunKey {
  run: string;
  /** Counts retries of the run. Work for an earlier attempt changes nothing. */
  attempt: number;
}

export interface StepKey extends RunKey {
  /** How many steps the run has finished before this one. */
  position: number;
}

export interface StretchKey extends StepKey {
  /** How many more steps the activity may do. */
  following?: number;
}

export interface TurnKey extends StepKey {
  turn: number;
}

export interface CallKey extends TurnKey {
  call: number;
}

/** Names a step or, in an agent's step, one turn or one call. */
export type PartKey = StepKey & Partial<CallKey>;

export interface Place {
  position: number;
  /** Null for the responsibility check, which comes before the first step. */
  step: string | null;
  turn: number;
}

export interface RunArguments {
  attempt: number;
  skeleton: Skeleton;
  place: Place;
  /** Signals carried across continue-as-new. */
  signals: ReceivedSignal[];
}

export interface SupervisorArguments extends RunArguments {
  /** The run whose step it is. */
  run: string;
}

/** Child runs that are stored and need an execution. They share one plan. */
export interface ChildStarts {
  workflowType: string;
  skeleton: Skeleton;
  runs: (RunKey & { number: number; place: Place })[];
}

/** The step is over, or as many as `steps` says. `at` tells a reader of the history which of several ended the run. */
export type Move =
  | { type: 'next'; step: string; steps?: number }
  | { type: 'ended'; status: EndStatus | 'superseded'; at?: string };

/** An agent's step goes on: the model has proposed these calls, or one of them has its answer. */
export type AgentProgress = { type: 'calls'; calls: number[] } | { type: 'answered' };

/** The activity has to be run again: after a signal or a delay, or as a regular activity. */
export type Pause =
  | { type: 'wait'; id: string; on: WaitsOn; forPerson: boolean; timeoutMs?: number; children?: ChildStarts }
  | { type: 'sleep'; ms: number }
  | { type: 'slow' };
