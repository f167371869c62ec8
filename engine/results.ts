import { phrase, type Phrase } from '../schemas/phrase.ts';
import type { Culprit } from '../schemas/runs/causes.ts';
import type { AgentProgress } from '../schemas/runs/execution.ts';
import type { Fields, Sourced } from '../schemas/runs/fields.ts';
import type { ItemCounts } from '../schemas/runs/run.ts';
import type { Interruption } from '../schemas/runs/waits.ts';
import type { WaitRecord } from './records.ts';
import type { FinishedStep, RunState } from './run-state.ts';
import type { StepEvent } from './run-events.ts';
import type { Standing } from './status.ts';

// A step never changes its run. It returns one of these results, and conclude.ts turns that into an event.

export type StepResult = Done | End | Halt | AgentProgress;

/** The step is finished. Without `next`, so is the run. */
export interface Done {
  type: 'done';
  next: string | undefined;
  exit?: FinishedStep['exit'];
  fills?: Fields;
  output?: Sourced;
  /** What the step gave, if it fills no field. Only a supervisor gets to see it. */
  result?: Sourced;
  status?: FinishedStep['status'];
  /** Shown at the step, although the run goes on. */
  error?: Phrase;
  /** The time that the step has waited for, even if that had already passed. */
  until?: Date;
  items?: ItemCounts;
}

/** The run ends early, and not by a fault. */
export interface End {
  type: 'end';
  status: 'skipped' | 'rejected';
  reason: Phrase;
}

/**
 * The step goes no further for now. A function deep inside a step returns this in place of its value, and each caller
 * passes it on. Unless it has failed, the step later begins again from its start, and finds what it did in the journal.
 */
export type Halt = Wait | Spawn | Fail | Note | Reload;

export type Wait =
  /** For a person's decision on a stored wait. */
  | { type: 'wait'; on: 'decision'; wait: WaitRecord; write?: string }
  | Interrupt
  /** For the end of a `wait` step. */
  | { type: 'wait'; on: 'time'; until: Date }
  /** For a sent event, to which the run has subscribed. */
  | { type: 'wait'; on: 'event'; until: Date | undefined }
  /** For the time after which an earlier attempt at a write can no longer arrive. */
  | { type: 'wait'; on: 'quiet'; until: Date }
  /** For a card in a chat, whose decision is stored apart from the run. */
  | { type: 'wait'; on: 'card'; id: string };

/** Stops the run until `resumesAt`, or else until its owner resumes it. */
export interface Interrupt {
  type: 'wait';
  on: 'interruption';
  interruption: Interruption;
  culprit?: Culprit;
  setbacks?: RunState['setbacks'];
}

/** The step waits for its children. Those that are queued get an execution. */
export interface Spawn {
  type: 'spawn';
  standing: Standing;
  children: RunState[];
  /** Present if no branch is at work and one backs off: when the first of them tries again. */
  backoffEnd?: Date;
  items?: ItemCounts;
}

export interface Fail {
  type: 'fail';
  message: Phrase;
  culprit?: Culprit;
  /** It fails the run, whatever the step's `onFailure` says. */
  stopsRun?: boolean;
  items?: ItemCounts;
}

/** The step needs this in its run's state before it can go on. */
export interface Note {
  type: 'note';
  event: StepEvent;
}

/** Someone else has changed what the step had read. */
export interface Reload {
  type: 'reload';
}

export const reload: Reload = { type: 'reload' };

export function interrupt(interruption: Interruption, culprit?: Culprit): Interrupt {
  return { type: 'wait', on: 'interruption', interruption, culprit };
}

const haltTypes: Record<Halt['type'], true> = {
  wait: true,
  spawn: true,
  fail: true,
  note: true,
  reload: true,
};

export function isHalt(result: object): result is Halt {
  return 'type' in result && Object.hasOwn(haltTypes, String(result.type));
}

export const ownerHasLeft: Interruption = {
  reason: 'permission',
  message: phrase(
    "The run's owner has left the workspace, or is disabled.",
    'Die Person, der dieser Lauf gehört, hat den Arbeitsbereich verlassen oder ist gesperrt.',
  ),
};
