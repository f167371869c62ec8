import type { Pause } from '../../schemas/runs/execution.ts';
import type { Interruption, Outcome, WaitRequest } from '../../schemas/runs/waits.ts';
import { newId } from '../../store/ids.ts';
import { changeRun } from '../../store/runs/run-changes.ts';
import type { RunChange, RunRecord, Waiting } from '../../store/runs/runs.ts';
import { loadValue, storeValue } from '../../store/runs/values.ts';
import { findWaitByKey, insertWait, type WaitRecord } from '../../store/runs/waits.ts';
import { markAncestorsRunning } from '../children/parents.ts';
import { Paused, Superseded, type ActiveStep } from './active-step.ts';
import { announceNow, checkLater, checkSoon } from './follow-up.ts';

export interface NewWait {
  request: WaitRequest;
  /** By default the run's owner. */
  deciders?: string[];
  expiresAt?: Date;
  files?: string[];
  proposal?: string;
}

const idPrefixes: Record<WaitRequest['type'], string> = {
  approval: 'apr',
  question: 'qst',
  interruption: 'int',
};

export function pauseFor({ id, type, expiresAt }: Waiting): Pause {
  const timeoutMs = expiresAt && Math.max(expiresAt.getTime() - Date.now(), 1);
  return { type: 'wait', id, on: type, forPerson: type !== 'interruption', timeoutMs };
}

export function hasExpired({ expiresAt }: Waiting): boolean {
  return expiresAt !== undefined && expiresAt.getTime() <= Date.now();
}

export function checkAfterExpiry({ expiresAt }: Waiting): Date | null {
  return expiresAt ? checkLater(expiresAt) : null;
}

/** The outcome of the wait with this key. Until it has one, the run stops here. */
export async function awaitOutcome(
  step: ActiveStep,
  key: string,
  describe: () => Promise<NewWait>,
): Promise<{ id: string; outcome: Outcome }> {
  const wait = (await findWaitByKey(key)) ?? (await createWait(step, key, await describe()));
  return wait.outcome ? { id: wait._id, outcome: await loadValue(wait.outcome) } : stopAt(step, wait);
}

export async function createWait(step: ActiveStep, key: string, details: NewWait): Promise<WaitRecord> {
  const { request, deciders = [step.run.owner], files = [], ...rest } = details;
  const wait: WaitRecord = {
    _id: newId(idPrefixes[request.type]),
    ...step.holder,
    key,
    type: request.type,
    step: step.run.current.step,
    request: await storeValue(request, step.holder),
    deciders,
    files,
    ...rest,
    createdAt: new Date(),
  };
  if (!(await insertWait(wait))) throw new Superseded();
  return wait;
}

export async function stopAt(
  step: ActiveStep,
  wait: WaitRecord,
  write?: string,
  also?: RunChange,
): Promise<never> {
  const { _id: id, type, deciders, files, expiresAt } = wait;
  const waiting = { id, type, deciders, files, expiresAt, write };
  const status = type === 'interruption' ? 'interrupted' : 'waiting';
  const checkAt = write ? checkSoon() : checkAfterExpiry(waiting);
  // Who chats is there to see it.
  const isNews = deciders.some((decider) => !step.run.chat || decider !== step.run.owner);
  await step.change({ status, waiting, checkAt, announce: isNews ? announceNow() : null, ...also });
  throw new Paused(pauseFor(waiting));
}

/** Stops the run until `resumesAt`, or else until its owner resumes it. The step then starts over. */
export async function interrupt(
  step: ActiveStep,
  interruption: Interruption,
  also?: RunChange,
): Promise<never> {
  const { resumesAt } = interruption;
  const wait = await createWait(step, `${step.key}/${newId('interruption')}`, {
    request: { type: 'interruption', ...interruption },
    ...(resumesAt && { expiresAt: new Date(resumesAt), deciders: [] }),
  });
  return stopAt(step, wait, undefined, also);
}

/**
 * The one compare-and-set that ends a wait, for a person, a signal and a deadline alike.
 * False if the run changed since it was read.
 */
export async function settle(run: RunRecord, { id, type }: Waiting, outcome: Outcome): Promise<boolean> {
  const stored = await storeValue(outcome, { workspace: run.workspace, owner: run.owner, run: run._id });
  const decided = { id, type, outcome: stored };
  if (
    !(await changeRun(run, {
      status: 'running',
      waiting: null,
      announce: null,
      decided,
      checkAt: checkSoon(),
    }))
  )
    return false;
  await markAncestorsRunning(run);
  return true;
}
