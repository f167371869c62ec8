import { limits } from '../schemas/limits.ts';
import { phrase, type Phrase } from '../schemas/phrase.ts';
import type { AgentProgress, Move, PartKey, Pause } from '../schemas/runs/execution.ts';
import { hasEnded } from '../schemas/runs/run.ts';
import { ActiveStep } from './active-step.ts';
import { checkResponsibility } from './agents/responsibility-task.ts';
import { tellWaitingRuns } from './children/ancestors.ts';
import { commit } from './commit.ts';
import { conclude, type Conclusion } from './conclude.ts';
import { isStepsFault, StepFailure, UnreadablePlan } from './failures.ts';
import { settlePreparedMove } from './moving/prepared.ts';
import type { Ports } from './ports.ts';
import { reload, type Reload, type StepResult } from './results.ts';
import type { RunState, Waiting } from './run-state.ts';
import { hasExpired, isToResume } from './status.ts';
import { stepKinds } from './steps/index.ts';
import { closeRun, stopIfOrphaned } from './stopping.ts';
import { changedTitleOf } from './title.ts';
import { planAtWork } from './undo/plan.ts';
import { prepareUndo } from './undo/prepare.ts';
import { pauseFor } from './waits/pauses.ts';
import { settle } from './waits/waits.ts';

/** What the caller of `drive` does next. */
export type NextMove = Move | Pause | AgentProgress;

const superseded: Move = { type: 'ended', status: 'superseded' };
const untilMoved: Pause = { type: 'sleep', ms: 1000 };

/**
 * Loads the run, does one step or one part of an agent's step, commits the result, and gives the next move. The
 * stored run decides whether there is anything to do. So this is safe to call twice, late, or on two workers at once.
 */
export async function drive(ports: Ports, key: PartKey): Promise<NextMove> {
  for (;;) {
    try {
      const move = await driveOnce(ports, key);
      if (move.type !== 'reload') return move;
    } catch (error) {
      if (!(error instanceof UnreadablePlan)) throw error;
      // Trying again would not help. The run shows the cause, and can be retried once the plan is mended.
      await closeRun(ports, key, error.phrase);
    }
  }
}

async function driveOnce(ports: Ports, key: PartKey): Promise<NextMove | Reload> {
  const found = await ports.store.runs.find(key.run);
  if (found?.attempt !== key.attempt) return superseded;
  if (hasEnded(found.status)) return { type: 'ended', status: found.status };
  if (found.preparedMove) return (await settlePreparedMove(ports, found))?.preparedMove ? untilMoved : reload;
  if (await stopIfOrphaned(ports, found)) return reload;
  if (found.position !== key.position) return recordedMove(ports, found, key);
  if (found.waiting) return keepWaiting(ports, found, found.waiting);

  const run = isToResume(found) ? await resume(ports, found) : found;
  if (!run) return reload;
  const step = new ActiveStep(ports, run, await planAtWork(ports.store, run), key);
  return ports.worker.admit(run, () => doStep(step));
}

/** The step was finished earlier, and the caller did not get to hear of it. */
async function recordedMove(ports: Ports, run: RunState, { position }: PartKey): Promise<Move> {
  const next = (await ports.store.runs.findFinishedStep(run._id, position))?.next;
  if (next !== undefined) return { type: 'next', step: next };
  // Temporal is ahead of a database that was restored. The relay starts a new execution from the record.
  await commit(ports, run, { type: 'check_requested' });
  return superseded;
}

async function keepWaiting(ports: Ports, run: RunState, waiting: Waiting): Promise<Pause | Reload> {
  const now = ports.clock.now();
  const title = run.moves && (await changedTitleOf(ports, run));
  if (title) await commit(ports, run, { type: 'renamed', title });
  else if (hasExpired(waiting, now)) await settle(ports, run, waiting, { status: 'expired' });
  else return pauseFor(waiting, now);
  return reload;
}

/** A decision is copied to its wait's record, where the step looks for it, before it is cleared from the run. */
async function resume(ports: Ports, run: RunState): Promise<RunState | null> {
  const { decided, seating } = run;
  if (decided)
    await ports.store.waits.recordOutcome(
      decided.id,
      decided.outcome,
      seating?.wait === decided.id ? seating.now : undefined,
    );
  // Most runs have got their title when they were accepted. A move can change it.
  const needsTitle = run.moves !== undefined || (run.status === 'queued' && run.title === undefined);
  const title = needsTitle ? await changedTitleOf(ports, run) : undefined;
  return commit(ports, run, { type: 'resumed', title });
}

async function doStep(step: ActiveStep): Promise<NextMove | Reload> {
  const { event, move } = await conclusionOf(step);
  if (!event) return move;
  const after = await commit(step.ports, step.run, event);
  if (!after) return reload;
  await tellWaitingRuns(step.ports, step.run, after);
  return move;
}

async function conclusionOf(step: ActiveStep): Promise<Conclusion> {
  const { givenUp } = step.run.current;
  if (givenUp) return conclude(step, { type: 'fail', ...givenUp });
  const message = describeReachedBound(step);
  if (message)
    return { event: { type: 'bound_reached', message }, move: { type: 'ended', status: 'failed' } };
  try {
    await step.readTemplates();
    return await conclude(step, await workOn(step));
  } catch (error) {
    if (!isStepsFault(error)) throw error;
    const culprit = error instanceof StepFailure ? error.culprit : undefined;
    return conclude(step, { type: 'fail', message: error.phrase, culprit });
  }
}

function workOn(step: ActiveStep): Promise<StepResult> {
  const { definition, run } = step;
  if (definition) return stepKinds[definition.kind].run(step);
  return run.undoes ? prepareUndo(step, run.undoes) : checkResponsibility(step);
}

function describeReachedBound({ run, definition }: ActiveStep): Phrase | undefined {
  // An undo run has no loop, and its length was checked when it started.
  if (run.undoes) return undefined;
  if (definition && run.current.visit > definition.maxVisits) {
    return phrase(
      `The step "${definition.id}" has run ${definition.maxVisits} times, which is its maxVisits. Check the loop's condition, or raise maxVisits.`,
      `Der Schritt „${definition.id}“ ist ${definition.maxVisits}-mal gelaufen, und mehr erlaubt sein maxVisits nicht. Prüfen Sie die Bedingung der Schleife, oder erhöhen Sie maxVisits.`,
    );
  }
  // The position leaves out the steps of branches. The visits count them, and the one that is about to begin too.
  const visits = Object.values(run.visits).reduce((sum, count) => sum + count, 0);
  return Math.max(run.position, visits - 1) < limits.stepsPerRun
    ? undefined
    : phrase(
        `The run has reached the limit of ${limits.stepsPerRun} steps.`,
        `Der Lauf hat die Grenze von ${limits.stepsPerRun.toLocaleString('de')} Schritten erreicht.`,
      );
}
