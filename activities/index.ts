import { takeSignal } from '../domain/runs/signals.ts';
import type { WorkerServices } from '../domain/services.ts';
import { drive, type NextMove } from '../engine/drive.ts';
import { closeRun } from '../engine/stopping.ts';
import { phrase } from '../schemas/phrase.ts';
import type { CallKey, Move, PartKey, Pause, RunKey, StepKey, TurnKey } from '../schemas/runs/execution.ts';
import type { UncheckedSignal } from '../schemas/runs/signals.ts';
import { storedRuns } from '../store/runs/run-store.ts';
import { backgroundActivities } from './background.ts';
import { guarded } from './guard.ts';
import { portsOfActivity } from './ports.ts';
import { Slots } from './slots.ts';

const done = { type: 'done' } as const;
const cutOffMessage = phrase(
  "The step broke off again and again. The worker's log has the cause. Retry the run to go on from this step.",
  'Der Schritt ist immer wieder abgebrochen. Die Ursache findet der Betreiber im Log. Wiederholen Sie den Lauf, damit er bei diesem Schritt weitergeht.',
);

export function createActivities(services: WorkerServices) {
  const { log } = services;
  const slots = new Slots();
  const step = (key: PartKey) =>
    guarded(log, key.run, () => drive(portsOfActivity(services, slots, key), key));
  // All of these do the same. Their names tell a reader of Temporal's history what is going on, and their types
  // tell the workflow what can come back: only a turn gives calls, and only a call is answered.
  const wholeStep = step as (key: StepKey) => Promise<Move | Pause>;

  return {
    action: wholeStep,
    condition: wholeStep,
    set: wholeStep,
    code: wholeStep,
    output: wholeStep,
    wait: wholeStep,
    ask: wholeStep,
    call: wholeStep,
    parallel: wholeStep,
    modelTurn: step as (key: TurnKey) => Promise<Exclude<NextMove, { type: 'answered' }>>,
    modelCall: step as (key: CallKey) => Promise<Exclude<NextMove, { type: 'calls' }>>,

    takeSignal: ({ run, signal }: RunKey & { signal: UncheckedSignal }) =>
      guarded(log, run, async () => {
        await takeSignal(services, run, signal);
        return done;
      }),
    closeRun: ({ cause, ...key }: RunKey & { cause: 'cancelled' | 'cut_off' }) =>
      guarded(log, key.run, async () => {
        await closeRun(storedRuns, key, cause === 'cut_off' ? cutOffMessage : undefined);
        return done;
      }),

    ...backgroundActivities(services),
  };
}

export type Activities = ReturnType<typeof createActivities>;
