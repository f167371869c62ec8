import type { Skeleton } from '../definitions/plan.ts';
import type { EndStatus } from './run.ts';
import type { WaitsOn } from './search-attributes.ts';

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

export interface ExecutionArguments {
  attempt: number;
  /** Where the execution begins. */
  place: Place;
}

export interface RunArguments extends ExecutionArguments {
  skeleton: Skeleton;
}

export interface SupervisorArguments extends ExecutionArguments {
  /** The run whose step it is. */
  run: string;
  /** The name of that step. */
  name: string;
}

/** Child runs that are stored and need an execution. They share one plan. */
export interface ChildStarts {
  workflowType: string;
  skeleton: Skeleton;
  runs: (RunKey & { summary: string; place: Place })[];
}

/** The step is over. An execution is superseded if the run has gone on without it. */
export type Move = { type: 'next'; step: string } | { type: 'ended'; status: EndStatus | 'superseded' };

/** An agent's step goes on: the model has proposed these calls, or one of them has its answer. */
export type AgentProgress = { type: 'calls'; calls: number[] } | { type: 'answered' };

/** The run waits until a signal wakes it or the time runs out. */
export interface WaitPause {
  type: 'wait';
  /** What a signal has to name to wake it. */
  id: string;
  on: WaitsOn;
  forPerson: boolean;
  timeoutMs?: number;
  /** The ids of the approvals and questions at which the run's branches wait. */
  pending?: string[];
  /** These are started first. */
  children?: ChildStarts;
}

/** The activity has to be run again: after a wait, after a delay, or as a regular activity. */
export type Pause = WaitPause | { type: 'sleep'; ms: number } | { type: 'slow' };
