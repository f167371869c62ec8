import { setTimeout as sleep } from 'node:timers/promises';
import type { ToolAnswer } from '../../schemas/runs/answers.ts';
import { isOutage } from '../../store/database.ts';
import { fingerprint } from '../../store/ids.ts';
import { noteClaim } from '../../store/runs/tree.ts';
import { storeValue, ValueTooLarge } from '../../store/runs/values.ts';
import { insertClaim, recordEnd, type AttemptEnd, type WriteRecord } from '../../store/runs/writes.ts';
import { prepareCall } from '../../tools/catalog.ts';
import { ToolFault } from '../../tools/faults.ts';
import type { PreparedCall } from '../../tools/tool.ts';
import { Superseded, type ActiveStep } from '../runs/active-step.ts';
import type { WorkerServices } from '../services.ts';
import { requireCover } from './approvals.ts';
import { permit } from './permission.ts';
import type { ToolCall } from './tool-call.ts';

/** A claim that has not led to a send within this time is given up. */
const claimDeadlineMs = 5000;
/** How long a result that exists only in memory waits for MongoDB to come back. */
const recordingPatienceMs = 10 * 60_000;

/** Lets an activity that is run again in this process wait for its forerunner, rather than doubt it. */
export const attemptsInFlight = new Map<string, Promise<unknown>>();

/** A refused repeat says nothing about the attempt that it repeats. */
export function isInDoubt({ end, repeats }: WriteRecord): boolean {
  return !end || end.state === 'unknown' || (end.state === 'refused' && repeats > 0);
}

export async function draftClaim(
  step: ActiveStep,
  call: ToolCall,
  before: WriteRecord | null,
  isRepeat: boolean,
) {
  const attempt = (before?.attempt ?? 0) + 1;
  // A service may remember a refusal under its key, so only then does the next attempt get a new one.
  const isNewWrite = !before || (before.end?.state === 'refused' && before.end.final && !isInDoubt(before));
  const now = Date.now();
  return {
    _id: call.key,
    ...step.holder,
    tool: call.tool.name,
    input: before?.input ?? (await storeValue(call.input, step.holder)),
    idempotencyKey: isNewWrite ? fingerprint([call.key, call.input, attempt]) : before.idempotencyKey,
    attempt,
    runAttempt: step.run.attempt,
    repeats: isRepeat && before ? before.repeats + 1 : 0,
    afterRestore: false,
    sentAt: isRepeat && before ? before.sentAt : new Date(now),
    quietAt: new Date(now + claimDeadlineMs + call.tool.timeoutSeconds * 1000),
    end: null,
  } satisfies WriteRecord;
}

/**
 * Connects, claims, sends and records, in that order. Gives the record as the attempt left it, and the
 * fault if there was one. Throws a `ToolFault` only before the claim.
 */
export async function attemptWrite(
  services: WorkerServices,
  step: ActiveStep,
  call: ToolCall,
  { before, isRepeat }: { before: WriteRecord | null; isRepeat: boolean },
): Promise<{ write: WriteRecord; fault?: ToolFault }> {
  const draft = await draftClaim(step, call, before, isRepeat);
  await requireCover(call);
  const prepared = await prepareCall(
    call.tool,
    call.input,
    await permit(services, step, call, draft.idempotencyKey),
  );
  const deadline = Date.now() + claimDeadlineMs;
  const claim = { ...draft, quietAt: new Date(deadline + call.tool.timeoutSeconds * 1000) };
  const attempt = claimAndSend(step, claim, deadline, prepared);
  attemptsInFlight.set(
    call.key,
    attempt.catch(() => undefined),
  );
  try {
    return await attempt;
  } finally {
    prepared.abandon();
    attemptsInFlight.delete(call.key);
  }
}

async function claimAndSend(step: ActiveStep, claim: WriteRecord, deadline: number, prepared: PreparedCall) {
  if (!(await insertClaim(claim))) throw new Superseded();
  const record = async (makeEnd: () => AttemptEnd | Promise<AttemptEnd>) =>
    throughOutage(async () => {
      const end = await makeEnd();
      await recordEnd(claim, end);
      return { ...claim, end };
    });

  const isOpen = await throughOutage(() => noteClaim(step.run, claim._id));
  // Nothing may be awaited between this check and the send.
  if (!isOpen || Date.now() > deadline) {
    const detail = isOpen
      ? 'it was not sent, as its claim had run out'
      : 'it was not sent, as the run had ended';
    await record(() => ({ state: 'refused', detail, final: false }));
    throw new Superseded();
  }
  let answer: ToolAnswer;
  try {
    answer = await prepared.send();
  } catch (fault) {
    // Anything else leaves the claim without a result, which counts as unknown.
    if (!(fault instanceof ToolFault)) throw fault;
    return { write: await record(() => endOf(fault)), fault };
  }
  return { write: await record(() => doneWith(step, answer)) };
}

function endOf({ kind, message: detail }: ToolFault): AttemptEnd {
  if (kind === 'refused' || kind === 'busy') return { state: 'refused', detail, final: kind === 'refused' };
  return { state: 'unknown', detail };
}

/** A success is recorded even if its answer cannot be. */
export async function doneWith(
  step: ActiveStep,
  answer: ToolAnswer,
  settledBy?: string,
): Promise<AttemptEnd> {
  try {
    return { state: 'done', answer: await storeValue(answer, step.holder), settledBy };
  } catch (error) {
    if (!(error instanceof ValueTooLarge)) throw error;
    return doneWith(step, { ...answer, body: '', lost: error.message }, settledBy);
  }
}

async function throughOutage<T>(work: () => Promise<T>): Promise<T> {
  const giveUpAt = Date.now() + recordingPatienceMs;
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (!isOutage(error) || Date.now() > giveUpAt) throw error;
      await sleep(500);
    }
  }
}
