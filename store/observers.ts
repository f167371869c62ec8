import type { FinishedStep } from '../engine/run-state.ts';
import type { RunRecord } from './runs/runs.ts';

/** A change that this process has stored. */
export interface ObservedChange {
  before: RunRecord;
  after: RunRecord;
  finished: FinishedStep[];
}

/** A request to a tool or a model. A call that was answered from the journal does not count. */
export interface ObservedCall {
  run: RunRecord;
  kind: 'read' | 'write' | 'model';
  /** Of the tool or model. */
  name: string;
  /** `ok`, the kind of fault, or `error`. */
  outcome: string;
  startedAt: number;
  seconds: number;
}

export interface Observer {
  runChanged(change: ObservedChange): void;
  callEnded?(call: ObservedCall): void;
}

/** Long polls, logs, metrics and traces. They are called in the middle of a run's work, so none may throw or wait. */
export const observers: Observer[] = [];

export function announceChange(change: ObservedChange): void {
  for (const observer of observers) observer.runChanged(change);
}
