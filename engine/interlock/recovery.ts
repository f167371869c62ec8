import type { Json } from '../../schemas/json.ts';
import { de, en, joinPhrases, phrase, type Phrase } from '../../schemas/phrase.ts';
import { withoutPeriod } from '../../schemas/sentences.ts';
import type { ActiveStep } from '../active-step.ts';
import { isFault, type ToolFailure } from '../ports.ts';
import type { WaitRecord, WriteRecord } from '../records.ts';
import { isHalt, reload, type Halt, type Interrupt } from '../results.ts';
import { backOff } from '../waits/backoff.ts';
import { createWait } from '../waits/waits.ts';
import { attemptWrite, mayKeyBeForgotten } from './attempt.ts';
import { lookUp } from './lookup.ts';
import { substituteEnd, valuesNeededBy } from './missing-result.ts';
import { setbackOf, type ToolCall } from './tool-call.ts';

/** A write is repeated again only if a crash cut the last repeat off or the service turned it away, and only this often. */
const mostRepeats = 5;
/** A write whose commit breaks off every time is not sent for ever. */
const mostAttemptsAfterRollback = 20;
/** Gives a service that has just failed a moment to finish what it began. */
const breatherMs = 500;
/** How long a busy service is waited for before a person is asked. A database gets long enough to start after a reboot. */
const busyPatience = { tries: 3, triesAtDatabase: 12, retryAfterMs: 5 * 60_000 };

const recoveryKey = ({ key }: ToolCall) => `${key}/recovery`;

/**
 * Settles a write in doubt: by a repeat under its idempotency key, else by a lookup, else by asking a person.
 * Only a person can say `not_done`, or a database that has rolled the write back.
 */
export async function recover(
  step: ActiveStep,
  call: ToolCall,
  write: WriteRecord,
): Promise<WriteRecord | 'not_done' | Halt> {
  const { key, asked, isAgain } = await findQuestion(step, write);
  if (asked) return followVerdict(step, call, write, asked);

  if (write.end && !isAgain) await step.ports.clock.sleep(breatherMs);
  const tried: Phrase[] = [];
  if (!isAgain && mayRepeat(step, call, write)) {
    const repeat = await attemptWrite(step, call, { before: write, isRepeat: true });
    if (isHalt(repeat)) return repeat;
    if (!isFault(repeat)) return waitIfBusy(step, call, repeat.fault) ?? repeat.write;
    const pause = waitIfBusy(step, call, repeat);
    if (pause) return pause;
    tried.push(
      phrase(
        `It could not be repeated: ${en(repeat.message)}.`,
        `Es ließ sich nicht wiederholen: ${withoutPeriod(de(repeat.message))}.`,
      ),
    );
  }
  const lookup = write.afterRestore ? undefined : await lookUp(step, call, write);
  if (!lookup) return askPerson(step, call, write, key, tried);
  if (isHalt(lookup)) return lookup;
  if ('found' in lookup) return markDone(step, call, write, lookup.found, 'lookup');
  if ('isRolledBack' in lookup) {
    if (write.attempt < mostAttemptsAfterRollback) return 'not_done';
    return askPerson(step, call, write, key, [
      phrase(
        `It was rolled back, and has been tried ${write.attempt} times.`,
        `Es wurde zurückgerollt und schon ${write.attempt}-mal versucht.`,
      ),
    ]);
  }
  return waitIfBusy(step, call, lookup.fault) ?? askPerson(step, call, write, key, [...tried, lookup.missed]);
}

/**
 * The wait that asks a person about this attempt, or the key that it will have. If they have only had the write looked
 * up again, that has ended their wait without a verdict, and the next one takes its place.
 */
async function findQuestion(step: ActiveStep, { _id, attempt }: WriteRecord) {
  for (let round = 1; ; round++) {
    const key = `${_id}/unknown/${attempt}${round > 1 ? `.${round}` : ''}`;
    const asked = await step.store.waits.findByKey(key);
    const outcome = asked?.outcome && (await step.loadValue(asked.outcome));
    const wantsLookup = outcome?.status === 'resumed' && outcome.by !== undefined;
    if (!wantsLookup) return { key, asked, outcome, isAgain: round > 1 };
  }
}

function mayRepeat(
  step: ActiveStep,
  call: ToolCall,
  { repeats, end, sentAt, afterRestore }: WriteRecord,
): boolean {
  if (call.tool.recovery !== 'repeat' || afterRestore || mayKeyBeForgotten(sentAt, step.now())) return false;
  const wasTurnedAway =
    end?.state === 'refused' && !end.final && (!!end.unauthorized || repeats <= busyTries(step, call));
  return repeats === 0 || ((!end || wasTurnedAway) && repeats < mostRepeats);
}

function busyTries({ run: { setbacks } }: ActiveStep, call: ToolCall): number {
  return setbacks?.call === recoveryKey(call) ? setbacks.count : 0;
}

/** Backs off a few times from a busy service. Otherwise one that restarts would leave every write in flight to a person. */
function waitIfBusy(step: ActiveStep, call: ToolCall, fault: ToolFailure | undefined): Interrupt | undefined {
  const tries = call.tool.endpoint.type === 'sql' ? busyPatience.triesAtDatabase : busyPatience.tries;
  if (fault?.kind !== 'busy' || busyTries(step, call) >= tries) return undefined;
  if ((fault.retryAfterMs ?? 0) > busyPatience.retryAfterMs) return undefined;
  return backOff(step, recoveryKey(call), setbackOf(call.tool, fault), Infinity);
}

async function askPerson(
  step: ActiveStep,
  call: ToolCall,
  write: WriteRecord,
  key: string,
  tried: Phrase[],
): Promise<Halt> {
  const cause =
    write.end && 'detail' in write.end
      ? write.end.detail
      : phrase(
          'the worker stopped before it recorded an answer',
          'Stellwerk wurde beendet, bevor es eine Antwort festgehalten hatte',
        );
  const message = joinPhrases(
    [
      phrase(
        `Whether ${call.tool.name} took effect is unknown: ${write.repeats ? 'it was repeated under the same key, and ' : ''}${en(cause)}.`,
        `Ob ${call.tool.name} ausgeführt wurde, ist unklar${write.repeats ? ', auch nach einer Wiederholung unter demselben Schlüssel' : ''}: ${withoutPeriod(de(cause))}.`,
      ),
      ...tried,
      phrase(
        'Check in the service whether it holds these values. Then resume with "done" or "not_done", or discard the run.',
        'Prüfen Sie im Dienst, ob diese Werte dort stehen. Geben Sie dann an, ob sie angekommen sind, oder verwerfen Sie den Lauf.',
      ),
    ],
    ' ',
  );
  const { name: tool, titles } = call.tool;
  const doubted = { tool, titles, input: call.input, sentAt: write.sentAt.toISOString() };
  const needs = await valuesNeededBy(step, tool);
  const wait = await createWait(step, key, {
    request: { type: 'interruption', reason: 'outcome_unknown', message, write: doubted, needs },
  });
  return wait ? { type: 'wait', on: 'decision', wait, write: call.key } : reload;
}

/** A person's `done` stands, even if a worker that was taken for dead reports later that it sent nothing. */
export async function wasDeclaredDone(step: ActiveStep, write: WriteRecord): Promise<boolean> {
  return (await findQuestion(step, write)).outcome?.status === 'done';
}

async function followVerdict(
  step: ActiveStep,
  call: ToolCall,
  write: WriteRecord,
  asked: WaitRecord,
): Promise<WriteRecord | 'not_done' | Halt> {
  if (!asked.outcome) return { type: 'wait', on: 'decision', wait: asked, write: call.key };
  const verdict = await step.loadValue(asked.outcome);
  if (verdict.status === 'done') return markDone(step, call, write, verdict.result, verdict.by);
  // The relay has ended the wait, because the write's own worker has reported after all.
  if (verdict.status !== 'not_done') return reload;
  if (write.quietAt > step.now()) return { type: 'wait', on: 'quiet', until: write.quietAt };
  if (write.afterRestore)
    return step.run.restored ? { type: 'note', event: { type: 'restore_checked' } } : 'not_done';
  // The write may have arrived since the person looked.
  const lookup = await lookUp(step, call, write);
  if (lookup && isHalt(lookup)) return lookup;
  return lookup && 'found' in lookup ? markDone(step, call, write, lookup.found, 'lookup') : 'not_done';
}

async function markDone(step: ActiveStep, call: ToolCall, write: WriteRecord, result: Json, by: string) {
  const end = await substituteEnd(step, call.tool, result, by);
  await step.store.writes.recordEnd(write, end);
  return { ...write, end };
}
