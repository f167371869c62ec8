import { canonicalJson } from '../../schemas/json.ts';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import type { ActiveStep } from '../active-step.ts';
import { fingerprint } from '../fingerprint.ts';
import { confirmForPresentOwner } from '../handover/approvals.ts';
import { isFault, type ReadyCall, type ToolFailure, type WriteTerms } from '../ports.ts';
import type { AttemptEnd, WriteRecord } from '../records.ts';
import { isHalt, reload, type Halt, type Reload } from '../results.ts';
import { requireCover } from '../waits/approvals.ts';
import { isInDoubt } from './doubts.ts';
import { WriteMemory } from './memory.ts';
import type { ToolCall } from './tool-call.ts';

/** A claim that has not led to a send within this time is given up. */
const claimDeadlineMs = 5000;
/** Services commonly forget an idempotency key after a day. */
const repeatWindowMs = 12 * 3600_000;
const refusalsKept = 20;

export function mayKeyBeForgotten(firstSentAt: Date, now: Date): boolean {
  return now.getTime() - firstSentAt.getTime() > repeatWindowMs;
}

interface History {
  /** The write's record as the caller has read it. */
  before: WriteRecord | null;
  /** An earlier attempt is in doubt, and this one goes out under the same idempotency key. */
  isRepeat: boolean;
}

interface Attempt {
  /** The record as the attempt has left it. */
  write: WriteRecord;
  fault?: ToolFailure;
}

/**
 * One attempt at a write: it connects, claims, checks, sends and records, in that order.
 * A bare fault means that it did not get as far as the claim.
 */
export async function attemptWrite(
  step: ActiveStep,
  call: ToolCall,
  { before, isRepeat }: History,
): Promise<Attempt | ToolFailure | Halt> {
  await requireCover(step, call);
  // A repeat goes only to the account that the first attempt went to.
  const unconfirmed = isRepeat ? undefined : await confirmForPresentOwner(step, call);
  if (unconfirmed) return unconfirmed;
  const draft = await draftClaim(step, call, { before, isRepeat });
  const memory = await WriteMemory.of(step, draft);
  const { idempotencyKey, sentAt } = draft;
  const terms: WriteTerms = {
    idempotencyKey,
    sentAt,
    isRepeat,
    isApproved: call.approval !== undefined,
    sentAs: isRepeat ? before?.sender : step.run.current.takesBack?.sentAs,
    memoryAt: (sender) => memory.at(sender),
  };
  // If the service turns a token away, the port calls back with a new one. That is the next attempt, with its own claim.
  let latest: WriteRecord | undefined;
  const result = await step.ports.tools.connect(step, call, terms, async (ready) => {
    const { sender } = ready;
    const claim = latest ? await draftClaim(step, call, { before: latest, isRepeat }) : draft;
    const hasMemory = sender || Object.keys(memory.used).length > 0;
    const kept = {
      ...(sender && { sender }),
      ...(hasMemory && { memory: await step.storeValue(memory.used) }),
    };
    const attempt = await claimAndSend(step, call, { ...claim, sentAt, ...kept }, ready);
    if (!isHalt(attempt)) latest = attempt.write;
    return attempt;
  });
  return latest && isFault(result) ? { write: latest, fault: result } : result;
}

async function claimAndSend(
  step: ActiveStep,
  call: ToolCall,
  draft: WriteRecord,
  ready: ReadyCall,
): Promise<Attempt | Reload> {
  const { writes, values } = step.store;
  const deadline = step.now().getTime() + claimDeadlineMs;
  const claim = { ...draft, quietAt: new Date(deadline + call.tool.timeoutSeconds * 1000) };
  // Of all workers that try this attempt, only one gets past this line.
  if (!(await writes.claim(claim))) return reload;

  // The claim is stored before these checks. So a cancel that they miss will find the claim, and report it.
  const obstacle = await findObstacle(step, call, ready).catch(async (error: unknown) => {
    await writes.recordEnd(
      claim,
      notSent(phrase('its permission could not be checked', 'sich die Berechtigung nicht prüfen ließ')),
    );
    throw error;
  });
  // Nothing may be awaited between this look at the clock and the send.
  const now = step.now();
  if (obstacle || now.getTime() > deadline || (claim.repeats > 0 && mayKeyBeForgotten(claim.sentAt, now))) {
    await writes.recordEnd(
      claim,
      notSent(obstacle ?? phrase('its claim had run out', 'die Frist zum Senden abgelaufen war')),
    );
    // The step begins again, and is judged by what holds now.
    return reload;
  }
  // If this throws or the worker dies, the claim stays without an end, which counts as a doubt.
  const answer = await ready.send();

  const end: AttemptEnd = isFault(answer)
    ? endOf(answer)
    : { state: 'done', answer: await values.storeAnswer(answer, step.holder) };
  await writes.recordEnd(claim, end);
  return { write: { ...claim, end }, fault: isFault(answer) ? answer : undefined };
}

/** Why the write must not be sent after all. Connecting has taken time, in which any of this may have happened. */
async function findObstacle(step: ActiveStep, call: ToolCall, ready: ReadyCall): Promise<Phrase | undefined> {
  const [isWanted, owner, isAllowed, isUnattended] = await Promise.all([
    step.isStillWanted(),
    step.ports.permissions.findMemberId(step.run.workspace, step.run.owner),
    ready.isStillAllowed(),
    call.isUnattended?.() ?? true,
  ]);
  if (!isWanted) return phrase('the run had left the step', 'der Lauf den Schritt verlassen hatte');
  if (!owner) return phrase('its owner had left', 'die Person, der dieser Lauf gehört, ausgeschieden war');
  return isAllowed && isUnattended
    ? undefined
    : phrase(
        'its tool, connection or permission had just been changed',
        'Werkzeug, Verbindung oder Berechtigung soeben geändert worden waren',
      );
}

/** The record of the attempt that follows `before`. */
export async function draftClaim(
  step: ActiveStep,
  call: ToolCall,
  { before, isRepeat }: History,
): Promise<WriteRecord> {
  const attempt = (before?.attempt ?? 0) + 1;
  const same = before && (await hasValuesOf(step, call, before)) ? before : undefined;
  // A service may remember a refusal under its key, and a tool what it prepared from other values.
  const isNewWrite = !same || (same.end?.state === 'refused' && same.end.final && !isInDoubt(same));
  const repeated = isRepeat ? before : null;
  return {
    _id: call.key,
    ...step.holder,
    tool: call.tool.name,
    ...(call.tool.titles && { titles: call.tool.titles }),
    input: same?.input ?? (await step.storeValue(call.input)),
    idempotencyKey: isNewWrite ? fingerprint([call.key, call.input, attempt]) : same.idempotencyKey,
    attempt,
    runAttempt: step.run.attempt,
    repeats: repeated ? repeated.repeats + 1 : 0,
    afterRestore: false,
    sentAt: repeated?.sentAt ?? step.now(),
    quietAt: step.now(),
    ...(repeated?.memory && { memory: repeated.memory }),
    end: null,
    ...(before && refusalsUpTo(before)),
  };
}

/** Each attempt replaces the record, so this keeps what the run's timeline shows of the earlier ones. */
function refusalsUpTo({ refusals, end, attempt, sentAt }: WriteRecord): Pick<WriteRecord, 'refusals'> {
  if (end?.state !== 'refused' || !end.final) return refusals ? { refusals } : {};
  return { refusals: [...(refusals ?? []), { attempt, sentAt, detail: end.detail }].slice(-refusalsKept) };
}

export async function hasValuesOf(
  step: ActiveStep,
  call: ToolCall,
  { input }: WriteRecord,
): Promise<boolean> {
  return canonicalJson(await step.loadValue(input)) === canonicalJson(call.input);
}

function notSent(cause: Phrase): AttemptEnd {
  return {
    state: 'refused',
    detail: phrase(`it was not sent, as ${en(cause)}`, `Es wurde nicht gesendet, da ${de(cause)}`),
    final: false,
  };
}

function endOf({ kind, message: detail, status }: ToolFailure): AttemptEnd {
  if (kind === 'refused' || kind === 'busy' || kind === 'no_credit')
    return { state: 'refused', detail, final: kind === 'refused', ...(status && { status }) };
  if (kind === 'unauthorized') return { state: 'refused', detail, final: false, unauthorized: true };
  return { state: 'unknown', detail };
}
