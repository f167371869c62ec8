import type { ActiveStep } from '../active-step.ts';
import type { StepResult } from '../results.ts';
import { makeCall } from './call.ts';
import type { AgentTask } from './task.ts';
import { takeTurn } from './turn.ts';

/**
 * Does one part of an agent's work: a turn of the model, or one of the calls of that turn. Each part is an activity
 * of its own, so that a wait holds no process and no turn is paid twice.
 */
export function workOn(step: ActiveStep, task: AgentTask): Promise<StepResult> {
  const { turn = 1, call } = step.part;
  return call === undefined ? takeTurn(step, task, turn) : makeCall(step, task, turn, call);
}
