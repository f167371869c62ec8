import type { ToolAnswer } from '../../schemas/runs/answers.ts';
import { fingerprint } from '../../store/ids.ts';
import { isOpenAtVisit } from '../../store/runs/tree.ts';
import { loadValue, storeValue, ValueTooLarge } from '../../store/runs/values.ts';
import { insertClaim, recordEnd, type AttemptEnd, type WriteRecord } from '../../store/runs/writes.ts';
import { findMember } from '../../store/workspaces/members.ts';
import { prepareCall } from '../../tools/catalog.ts';
import { ToolFault } from '../../tools/faults.ts';
import type { WriteTrace } from '../../tools/service.ts';
import type { PreparedCall, ToolContext } from '../../tools/tool.ts';
import { observed } from '../observed-calls.ts';
import { throughOutage } from '../outages.ts';
import { Superseded, type ActiveStep } from '../runs/active-step.ts';
import type { WorkerServices } from '../services.ts';
import { requireCover } from './approvals.ts';
import { memoryOf } from './memory.ts';
import { permit, type Sender } from './permission.ts';
import type { ToolCall } from './tool-call.ts';

/** A claim that has not led to a send within this time is given up. */
const claimDeadlineMs = 5000;

/** Lets an activity that is run again in this process wait for its forerunner, rather than doubt it. */
export const attemptsInFlight = new Map<string, Promise<unknown>>();

/** A refused repeat says nothing about the attempt that it repeats. */
export function isInDoubt({ end, repeats }: WriteRecord): boolean {
  return !end || end.state === 'unknown' || (end.state === 'refused' && repeats > 0);
}

export async function traceOf({ idempotencyKey, sentAt, memory }: WriteRecord): Promise<WriteTrace> {
  return { idempotencyKey, sentAt, memory: memory ? await loadValue(memory) : {} };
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
    ...(isRepeat && { memory: before?.memory }),
    end: null,
  } satisfies WriteRecord;
}

interface Attempt {
  write: WriteRecord;
  fault?: ToolFault;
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
): Promise<Attempt> {
  let draft = await draftClaim(step, call, before, isRepeat);
  await requireCover(call);
  let turnedAway: WriteRecord | undefined;
  const send = async (context: ToolContext, sender?: Sender) => {
    if (turnedAway) draft = await draftClaim(step, call, turnedAway, isRepeat);
    const attempt = await prepareAndSend(step, call, { ...draft, sender }, { ...context, isRepeat });
    if (attempt.fault?.kind !== 'unauthorized') return attempt;
    turnedAway = attempt.write;
    throw attempt.fault;
  };
  const terms = { idempotencyKey: draft.idempotencyKey, sentAs: isRepeat ? before?.sender : undefined };
  try {
    return await permit(services, step, call, send, terms);
  } catch (fault) {
    if (!(turnedAway && fault instanceof ToolFault)) throw fault;
    return { write: turnedAway, fault };
  }
}

async function prepareAndSend(
  step: ActiveStep,
  call: ToolCall,
  draft: WriteRecord,
  context: ToolContext,
): Promise<Attempt> {
  const { idempotencyKey, sender, sentAt } = draft;
  const { used, remember } = memoryOf(step, call.key, [idempotencyKey, sender?.identity]);
  const prepared = await prepareCall(call.tool, call.input, { ...context, sentAt, remember });
  try {
    // A repeat that asked for nothing must not lose what the first attempt kept.
    const memory = context.isRepeat ? { ...(await traceOf(draft)).memory, ...used } : used;
    const kept = sender && { memory: await storeValue(memory, step.holder) };
    const deadline = Date.now() + claimDeadlineMs;
    const claim = { ...draft, ...kept, quietAt: new Date(deadline + call.tool.timeoutSeconds * 1000) };
    const attempt = claimAndSend(step, claim, deadline, prepared);
    attemptsInFlight.set(
      call.key,
      attempt.catch(() => undefined),
    );
    return await attempt.finally(() => attemptsInFlight.delete(call.key));
  } finally {
    prepared.abandon();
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

  // The claim is on disk, and with it all that this read finds. A cancel that it misses will find the claim.
  const [isOpen, owner] = await throughOutage(() =>
    Promise.all([isOpenAtVisit(step.run), findMember(claim.workspace, claim.owner)]),
  );
  // Nothing may be awaited between this check and the send.
  if (!isOpen || !owner || Date.now() > deadline) {
    const cause = !isOpen
      ? 'the run had left the step'
      : owner
        ? 'its claim had run out'
        : 'its owner had left';
    await record(() => ({ state: 'refused', detail: `it was not sent, as ${cause}`, final: false }));
    throw new Superseded();
  }
  let answer: ToolAnswer;
  try {
    answer = await observed({ run: step.run, kind: 'write', name: claim.tool }, () => prepared.send());
  } catch (fault) {
    // Anything else leaves the claim without a result, which counts as unknown.
    if (!(fault instanceof ToolFault)) throw fault;
    return { write: await record(() => endOf(fault)), fault };
  }
  return { write: await record(() => doneWith(step, answer)) };
}

function endOf({ kind, message: detail }: ToolFault): AttemptEnd {
  if (kind === 'refused' || kind === 'busy') return { state: 'refused', detail, final: kind === 'refused' };
  if (kind === 'unauthorized') return { state: 'refused', detail, final: false, unauthorized: true };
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
