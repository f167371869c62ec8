import { cancellationSignal } from '@temporalio/activity';
import type { ActiveStep } from '../domain/runs/active-step.ts';
import { atStep } from '../domain/runs/at-step.ts';
import { takeSignal } from '../domain/runs/signals.ts';
import { closeRun } from '../domain/runs/stopping.ts';
import type { WorkerServices } from '../domain/services.ts';
import type { CallKey, RunKey, StepKey, StretchKey, TurnKey } from '../schemas/runs/execution.ts';
import type { UncheckedSignal } from '../schemas/runs/signals.ts';
import { runAction } from './action.ts';
import { makeCall } from './agents/call.ts';
import { taskOf } from './agents/task-of.ts';
import { takeTurn } from './agents/turn.ts';
import { backgroundActivities } from './background.ts';
import { runCall } from './children/call.ts';
import { runCondition } from './condition.ts';
import { guarded } from './guard.ts';
import { runOutput } from './output.ts';
import { runSet } from './set.ts';
import { withinCapacity } from './step-capacity.ts';
import { withinSlots } from './tool-slots.ts';
import { runWait } from './wait.ts';
import { withinWorkspaceShare } from './workspace-share.ts';

const done = { type: 'done' } as const;
const cutOffMessage =
  "The step broke off again and again. The worker's log has the cause. Retry the run to go on from this step.";

export function createActivities(services: WorkerServices) {
  const { log } = services;
  const callTool = withinSlots(services);
  const withinShare = withinWorkspaceShare();
  const inStep = <T>(key: StepKey, work: (step: ActiveStep) => Promise<T>) =>
    guarded(log, key.run, () =>
      atStep(services, key, (step) => withinShare(step, () => withinCapacity(step, work))),
    );
  const work = {
    action: (step: ActiveStep) => runAction(callTool, step),
    condition: runCondition,
    set: runSet,
    output: runOutput,
  };
  const inStretch = (key: StretchKey) =>
    inStep(key, (step) => work[step.as('action', 'condition', 'set', 'output').kind](step));

  return {
    action: inStretch,
    condition: inStretch,
    set: inStretch,
    output: inStretch,
    wait: (key: StepKey) => inStep(key, runWait),
    call: (key: StepKey) => inStep(key, runCall),
    modelTurn: (key: TurnKey) =>
      inStep(key, async (step) =>
        takeTurn({
          services,
          step,
          task: await taskOf(services, callTool, step),
          number: key.turn,
          cancelled: cancellationSignal(),
        }),
      ),
    modelCall: (key: CallKey) =>
      inStep(key, async (step) => makeCall(step, await taskOf(services, callTool, step), key)),

    takeSignal: ({ run, signal }: RunKey & { signal: UncheckedSignal }) =>
      guarded(log, run, async () => {
        await takeSignal(log, run, signal);
        return done;
      }),
    closeRun: ({ cause, ...key }: RunKey & { cause: 'cancelled' | 'cut_off' }) =>
      guarded(log, key.run, async () => {
        await closeRun(key, cause === 'cut_off' ? cutOffMessage : undefined);
        return done;
      }),

    ...backgroundActivities(services),
  };
}

export type Activities = ReturnType<typeof createActivities>;
