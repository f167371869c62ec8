import { isPlainStep } from '../../compiler/skeleton.ts';
import { limits } from '../../schemas/limits.ts';
import type { Move, Pause, StepKey, StretchKey } from '../../schemas/runs/execution.ts';
import { hasEnded } from '../../schemas/runs/run.ts';
import { loadPlan } from '../../store/definitions/plans.ts';
import { changeRun } from '../../store/runs/run-changes.ts';
import { findFinishedStep, findRun, type RunRecord } from '../../store/runs/runs.ts';
import { recordOutcome } from '../../store/runs/waits.ts';
import { begunWrites } from '../calls/begun-writes.ts';
import { describeUnsettledChildren } from '../children/doubts.ts';
import type { WorkerServices } from '../services.ts';
import { isStepsFault, RunFailure, Superseded, type ActiveStep } from './active-step.ts';
import { failing, failRun, failStep } from './advance.ts';
import { checkSoon, inBackground } from './follow-up.ts';
import { takeOver } from './handover.ts';
import { stopIfOrphaned } from './stopping.ts';
import { Stretch } from './stretch.ts';
import { readTemplatesOf } from './template-names.ts';
import { hasExpired, pauseFor, settle } from './waiting.ts';

type Work<T> = (step: ActiveStep) => Promise<T>;

/**
 * Does a piece of a step, unless the run's record shows that it is over, done or waiting. This is what
 * makes every activity safe to run twice, late, or on two workers at once.
 */
export async function atStep<T>(
  { executions, log }: WorkerServices,
  key: StretchKey,
  work: Work<T>,
): Promise<T | Move | Pause> {
  for (let isFirstTry = true; ; isFirstTry = false) {
    const handed = takeOver(key);
    const run = handed ?? (await findRun(key.run));
    if (run?.attempt !== key.attempt) return { type: 'ended', status: 'superseded' };
    if (hasEnded(run.status)) return { type: 'ended', status: run.status };
    if (await stopIfOrphaned(run)) continue;
    if (run.position !== key.position) return recordedMove(run, key);
    if (run.waiting) {
      if (!hasExpired(run.waiting)) return pauseFor(run.waiting);
      await settle(run, run.waiting, { status: 'expired' });
      continue;
    }
    const stretch = new Stretch(run, await loadPlan(run.plan), { isHanded: !!handed, isFirstTry });
    try {
      return await stretch.perform((step) => perform(step, work), key.following ?? 0);
    } catch (error) {
      if (!(error instanceof Superseded)) throw error;
    } finally {
      const waiter = run.parent?.run ?? run.awaitedBy;
      if (stretch.cameToRest && waiter) inBackground(log, run._id, executions.wake(waiter));
    }
  }
}

async function recordedMove(run: RunRecord, { position }: StepKey): Promise<Move> {
  const next = (await findFinishedStep(run._id, position))?.next;
  if (next !== undefined) return { type: 'next', step: next };
  // Temporal is ahead of a database that was restored or has crashed. The relay starts anew from the record.
  await changeRun(run, { checkAt: checkSoon() });
  return { type: 'ended', status: 'superseded' };
}

export async function perform<T>(step: ActiveStep, work: Work<T>): Promise<T | Move> {
  const { run } = step;
  const exceeded = exceededBound(step);
  if (exceeded) {
    await step.change(failing(run, exceeded));
    return { type: 'ended', status: 'failed' };
  }
  if (run.decided) await recordOutcome(run.decided.id, run.decided.outcome);
  if (run.decided || run.status === 'queued') step.hold({ status: 'running', decided: null });
  // An approved write stores this with its claim.
  if (step.definition?.kind !== 'action' && !isPlainStep(step.plan, run.current.step)) await step.catchUp();
  try {
    await readTemplatesOf(step);
    return await work(step);
  } catch (error) {
    if (!isStepsFault(error)) throw error;
    return followFailure(step, error);
  }
}

/** `onFailure: continue` never leads past a write of the step's own, because a fallback might make it again. */
async function followFailure(step: ActiveStep, error: Error): Promise<Move> {
  const writes =
    step.standIn?.writtenTools().map((tool) => `${tool} took effect`) ?? (await begunWrites(step.run));
  if (writes.length > 0) {
    const note = `Before that, ${writes.join(', ')}. A retry goes on without repeating a write.`;
    return failRun(step, `${error.message} ${note}`);
  }
  if (error instanceof RunFailure) return failRun(step, error.message);
  const unsettled = await describeUnsettledChildren(step);
  return unsettled ? failRun(step, `${error.message} ${unsettled}`) : failStep(step, error.message);
}

function exceededBound({ run, definition }: ActiveStep): string | undefined {
  if (definition && run.current.visit > definition.maxVisits) {
    return `The step "${definition.id}" has run ${definition.maxVisits} times, which is its maxVisits. Check the loop's condition, or raise maxVisits.`;
  }
  return run.position < limits.stepsPerRun
    ? undefined
    : `The run has reached the limit of ${limits.stepsPerRun} steps.`;
}
