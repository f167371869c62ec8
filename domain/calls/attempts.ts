import { canonicalJson } from '../../schemas/json.ts';
import type { ToolAnswer } from '../../schemas/runs/answers.ts';
import { DiskFull } from '../../store/database.ts';
import { fingerprint } from '../../store/ids.ts';
import { areAncestorsOpen, isOpenAtVisit } from '../../store/runs/tree.ts';
import { isLarge, loadValue, storeValue, ValueTooLarge } from '../../store/runs/values.ts';
import { recordEnd, type AttemptEnd, type WriteRecord } from '../../store/runs/writes.ts';
import { findMember } from '../../store/workspaces/members.ts';
import { prepareCall } from '../../tools/catalog.ts';
import { ToolFault } from '../../tools/faults.ts';
import type { WriteTrace } from '../../tools/service.ts';
import type { PreparedCall, ToolContext } from '../../tools/tool.ts';
import { isAutoModeOn } from '../chat/auto-mode.ts';
import { observed } from '../observed-calls.ts';
import { throughOutage } from '../outages.ts';
import { Superseded, type ActiveStep } from '../runs/active-step.ts';
import type { WorkerServices } from '../services.ts';
import { requireCover } from './approvals.ts';
import { Grounds } from './grounds.ts';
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

export async function hasValuesOf(call: ToolCall, { input }: WriteRecord): Promise<boolean> {
  return canonicalJson(await loadValue(input)) === canonicalJson(call.input);
}

export function notSent(cause: string): AttemptEnd {
  return { state: 'refused', detail: `it was not sent, as ${cause}`, final: false };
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
  const same = before && (await hasValuesOf(call, before)) ? before : undefined;
  // A service may remember a refusal under its key, and a tool what it prepared from other values.
  const isNewWrite = !same || (same.end?.state === 'refused' && same.end.final && !isInDoubt(same));
  const now = Date.now();
  return {
    _id: call.key,
    ...step.holder,
    tool: call.tool.name,
    input: same?.input ?? (await storeValue(call.input, step.holder)),
    idempotencyKey: isNewWrite ? fingerprint([call.key, call.input, attempt]) : same.idempotencyKey,
    attempt,
    runAttempt: step.run.attempt,
    repeats: isRepeat && before ? before.repeats + 1 : 0,
    afterRestore: false,
    enteredAt: step.run.current.startedAt,
    sentAt: isRepeat && before ? before.sentAt : new Date(now),
    quietAt: new Date(now + claimDeadlineMs + call.tool.timeoutSeconds * 1000),
    ...(isRepeat && { memory: before?.memory }),
    end: null,
  } satisfies WriteRecord;
}

interface Attempt {
  write: WriteRecord;
  fault?: ToolFault;
  /** Present if its end is still on the way to the disk. */
  recording?: Promise<void>;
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
  const grounds = new Grounds();
  if (call.byAutoMode) grounds.require(() => isAutoModeOn(step.run));
  let turnedAway: WriteRecord | undefined;
  const send = async (context: ToolContext, sender?: Sender) => {
    if (turnedAway) draft = await draftClaim(step, call, turnedAway, isRepeat);
    const attempt = await prepareAndSend(step, call, { ...draft, sender }, { ...context, isRepeat }, grounds);
    if (attempt.fault?.kind !== 'unauthorized') return attempt;
    turnedAway = attempt.write;
    throw attempt.fault;
  };
  const terms = {
    idempotencyKey: draft.idempotencyKey,
    sentAs: isRepeat ? before?.sender : undefined,
    grounds,
  };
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
  grounds: Grounds,
): Promise<Attempt> {
  const { idempotencyKey, sender, sentAt } = draft;
  const { memory } = await traceOf(draft);
  const { used, remember } = memoryOf(step, call.key, [idempotencyKey, sender?.identity], memory);
  const prepared = await prepareCall(call.tool, call.input, { ...context, sentAt, remember });
  try {
    const kept = sender && { memory: await storeValue(used, step.holder) };
    const deadline = Date.now() + claimDeadlineMs;
    const claim = { ...draft, ...kept, quietAt: new Date(deadline + call.tool.timeoutSeconds * 1000) };
    const attempt = claimAndSend(step, claim, deadline, prepared, grounds);
    const over = attempt.then(({ recording }) => recording).catch(() => undefined);
    attemptsInFlight.set(
      call.key,
      over.finally(() => attemptsInFlight.delete(call.key)),
    );
    return await attempt;
  } finally {
    prepared.abandon();
  }
}

async function claimAndSend(
  step: ActiveStep,
  claim: WriteRecord,
  deadline: number,
  prepared: PreparedCall,
  grounds: Grounds,
): Promise<Attempt> {
  const claimed = await step.writer.claim(claim);
  if (claimed === 'lost') throw new Superseded();
  const record = async (end: AttemptEnd) => {
    await throughOutage(() => recordEnd(claim, end));
    return { ...claim, end };
  };

  // The claim is on disk, and with it all that these reads find. A cancel that they miss will find the claim.
  const [isAtVisit, isOpenAbove, owner, isAsPermitted] = await throughOutage(() =>
    Promise.all([
      claimed === 'unconfirmed' ? isOpenAtVisit(step.run) : claimed === 'confirmed',
      areAncestorsOpen(step.run),
      findMember(claim.workspace, claim.owner),
      grounds.areUnchanged(),
    ]),
  );
  // Nothing may be awaited between this check and the send.
  const obstacle = [
    !(isAtVisit && isOpenAbove) && 'the run had left the step',
    !owner && 'its owner had left',
    !isAsPermitted && 'its tool, connection or permission had just been changed',
    Date.now() > deadline && 'its claim had run out',
  ].find((cause) => cause !== false);
  if (obstacle) {
    await record(notSent(obstacle));
    // The step starts over, and is judged by what holds now.
    throw new Superseded();
  }
  let answer: ToolAnswer;
  try {
    answer = await observed({ run: step.run, kind: 'write', name: claim.tool }, () => prepared.send());
  } catch (fault) {
    // Anything else leaves the claim without a result, which counts as unknown.
    if (!(fault instanceof ToolFault)) throw fault;
    return { write: await record(endOf(fault)), fault };
  }
  const end = await throughOutage(() => doneWith(step, answer)).catch((error: unknown) => {
    // The disk has stayed full. The write is known to be done, and that must not be lost with its answer.
    if (!(error instanceof DiskFull)) throw error;
    return doneWith(step, { ...answer, body: '', lost: error.message });
  });
  // Parsing a large answer takes long enough to be cut off. An agent's journal does not go through the writer.
  if (isLarge(end.answer) || step.definition?.kind !== 'action') return { write: await record(end) };
  const write = { ...claim, end };
  return { write, recording: step.writer.holdEnd(write) };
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
): Promise<Extract<AttemptEnd, { state: 'done' }>> {
  try {
    return { state: 'done', answer: await storeValue(answer, step.holder), settledBy };
  } catch (error) {
    if (!(error instanceof ValueTooLarge)) throw error;
    return doneWith(step, { ...answer, body: '', lost: error.message }, settledBy);
  }
}
