import { setTimeout as sleep } from 'node:timers/promises';
import { callTool } from '../../domain/calls/call-tool.ts';
import type { RehearsedStep } from '../../domain/rehearsals/rehearsed-step.ts';
import { Unrecorded } from '../../domain/rehearsals/unrecorded.ts';
import { Paused } from '../../domain/runs/active-step.ts';
import { finishStep } from '../../domain/runs/advance.ts';
import type { RecordedStep } from '../../schemas/rehearsals/recording.ts';
import type { Move } from '../../schemas/runs/execution.ts';
import { loadValue } from '../../store/runs/values.ts';
import { findWait } from '../../store/runs/waits.ts';
import { runAction } from '../action.ts';
import { makeCall } from '../agents/call.ts';
import { taskOf } from '../agents/task-of.ts';
import type { AgentTask } from '../agents/task.ts';
import { takeTurn } from '../agents/turn.ts';
import { runCall } from '../children/call.ts';
import { runCondition } from '../condition.ts';
import { runOutput } from '../output.ts';
import { runSet } from '../set.ts';
import type { CallTool } from '../tool-slots.ts';
import { endOf } from '../wait.ts';
import type { Sitting } from './sitting.ts';

/** An overloaded model is waited for as long as the pause stays below this. */
const longestPauseMs = 10_000;

/** Does one step with the code that does it in a run. Only the waiting is left out. */
export async function playStep(
  sitting: Sitting,
  step: RehearsedStep,
  trace: RecordedStep,
  withRecord: (task: AgentTask) => Promise<AgentTask>,
): Promise<Move> {
  const call: CallTool = (at, proposal) => callTool(sitting.services, at, proposal);
  const { definition } = step;
  switch (definition?.kind) {
    case 'action':
      return runAction(call, step);
    case 'condition':
      return runCondition(step);
    case 'set':
      return runSet(step);
    case 'output':
      return runOutput(step);
    case 'call':
      return unlessStopped(step, runCall(step));
    case 'wait':
      trace.until = (await endOf(step)).toISOString();
      return finishStep(step, { next: definition.next });
    case 'agent':
    case 'supervisor':
    case undefined:
      return unlessStopped(
        step,
        playAgent(sitting, step, await withRecord(await taskOf(sitting.services, call, step))),
      );
  }
}

async function playAgent(sitting: Sitting, step: RehearsedStep, task: AgentTask): Promise<Move> {
  const { _id: run, attempt, position } = step.run;
  for (let number = 1; ; number++) {
    const turn = await patientTurn(sitting, step, task, number);
    if (turn.type !== 'calls') return turn;
    for (const call of turn.calls) {
      const result = await makeCall(step, task, { run, attempt, position, turn: number, call });
      if (result.type !== 'answered') return result;
    }
  }
}

async function patientTurn(
  { services, over }: Sitting,
  step: RehearsedStep,
  task: AgentTask,
  number: number,
) {
  for (;;) {
    over.throwIfAborted();
    try {
      return await takeTurn({ services, step, task, number, cancelled: over });
    } catch (error) {
      const pauseMs = (step.run.waiting?.expiresAt?.getTime() ?? Infinity) - Date.now();
      if (!(error instanceof Paused) || pauseMs > longestPauseMs) throw error;
      await sleep(Math.max(pauseMs, 0), undefined, { signal: over });
      await step.change({ status: 'running', waiting: null });
    }
  }
}

/** Where a run would be interrupted, for lack of credit or permission, a rehearsal ends. */
async function unlessStopped(step: RehearsedStep, work: Promise<Move>): Promise<Move> {
  try {
    return await work;
  } catch (error) {
    const wait = error instanceof Paused && step.run.waiting && (await findWait(step.run.waiting.id));
    const request = wait && (await loadValue(wait.request));
    throw request && request.type === 'interruption' ? new Unrecorded(request.message) : error;
  }
}
