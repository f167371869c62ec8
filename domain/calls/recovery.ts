import { setTimeout as sleep } from 'node:timers/promises';
import { stringifyJson, type Json } from '../../schemas/json.ts';
import { loadValue } from '../../store/runs/values.ts';
import { findWaitByKey, type WaitRecord } from '../../store/runs/waits.ts';
import { recordEnd, type WriteRecord } from '../../store/runs/writes.ts';
import { ToolFault } from '../../tools/faults.ts';
import { Paused, Superseded, type ActiveStep } from '../runs/active-step.ts';
import { backOff } from '../runs/backoff.ts';
import { createWait, stopAt } from '../runs/waiting.ts';
import type { WorkerServices } from '../services.ts';
import { attemptWrite, doneWith } from './attempts.ts';
import { lookUp } from './lookup.ts';
import { valuesNeededBy } from './missing-result.ts';
import { setbackOf, type ToolCall } from './tool-call.ts';

/** Repeats that were cut off by a crash, or met a busy service. One that ends in an error is the last. */
const mostRepeats = 5;
/** Services commonly forget an idempotency key after a day. */
const repeatWindowMs = 12 * 3600_000;
/** Gives a service that has just failed a moment to finish what it began. */
const breatherMs = 500;
/** How long a busy service is waited for before a person is asked. */
const busyPatience = { tries: 3, retryAfterMs: 5 * 60_000 };

const verdictKey = ({ _id, attempt }: WriteRecord) => `${_id}/unknown/${attempt}`;

/**
 * Settles a write whose outcome is unknown: by a repeat under its key, by a lookup, or by a person.
 * Only a success or a person's word settles it. Everything else parks the run.
 */
export async function recover(
  services: WorkerServices,
  step: ActiveStep,
  call: ToolCall,
  write: WriteRecord,
): Promise<WriteRecord | 'not_done'> {
  const asked = await findWaitByKey(verdictKey(write));
  if (asked) return followVerdict(services, step, call, write, asked);

  if (write.end) await sleep(breatherMs);
  const tried: string[] = [];
  if (mayRepeat(step, call, write)) {
    try {
      const repeat = await attemptWrite(services, step, call, { before: write, isRepeat: true });
      await waitIfBusy(step, call, repeat.fault);
      return repeat.write;
    } catch (fault) {
      if (!(fault instanceof ToolFault)) throw fault;
      await waitIfBusy(step, call, fault);
      tried.push(`It could not be repeated: ${fault.message}.`);
    }
  }
  const lookup = write.afterRestore ? undefined : await lookUp(services, step, call, write);
  if (lookup && 'found' in lookup) return markDone(step, call, write, lookup.found, 'lookup');
  await waitIfBusy(step, call, lookup?.fault);
  if (lookup) tried.push(lookup.missed);

  const cause =
    write.end && 'detail' in write.end ? write.end.detail : 'the worker stopped before it recorded an answer';
  const message = [
    `Whether ${call.tool.name} took effect is unknown: ${write.repeats ? 'it was repeated under the same key, and ' : ''}${cause}.`,
    ...tried,
    'Check in the service whether it holds these values. Then resume with "done" or "not_done", or discard the run.',
  ].join(' ');
  const doubted = { tool: call.tool.name, input: call.input, sentAt: write.sentAt.toISOString() };
  const needs = await valuesNeededBy(step);
  const request = {
    type: 'interruption',
    reason: 'outcome_unknown',
    message,
    write: doubted,
    needs,
  } as const;
  return stopAt(step, await createWait(step, verdictKey(write), { request }), call.key);
}

function mayRepeat(
  step: ActiveStep,
  call: ToolCall,
  { repeats, end, sentAt, afterRestore }: WriteRecord,
): boolean {
  if (call.tool.recovery !== 'repeat' || afterRestore || Date.now() - sentAt.getTime() > repeatWindowMs)
    return false;
  const wasTurnedAway =
    end?.state === 'refused' && !end.final && (!!end.unauthorized || repeats <= busyTries(step, call));
  return repeats === 0 || ((!end || wasTurnedAway) && repeats < mostRepeats);
}

const recoveryKey = ({ key }: ToolCall) => `${key}/recovery`;

function busyTries({ run: { setbacks } }: ActiveStep, call: ToolCall): number {
  return setbacks?.call === recoveryKey(call) ? setbacks.count : 0;
}

/** A service that restarts would otherwise leave every write in flight to a person. */
async function waitIfBusy(step: ActiveStep, call: ToolCall, fault: ToolFault | undefined) {
  if (fault?.kind !== 'busy' || busyTries(step, call) >= busyPatience.tries) return;
  if ((fault.retryAfterMs ?? 0) > busyPatience.retryAfterMs) return;
  await backOff(step, recoveryKey(call), setbackOf(call.tool, fault), Infinity);
}

/** A person's `done` stands, even if a worker that was taken for dead reports later that it sent nothing. */
export async function wasDeclaredDone(write: WriteRecord): Promise<boolean> {
  const verdict = (await findWaitByKey(verdictKey(write)))?.outcome;
  return verdict !== undefined && (await loadValue(verdict)).status === 'done';
}

async function followVerdict(
  services: WorkerServices,
  step: ActiveStep,
  call: ToolCall,
  write: WriteRecord,
  asked: WaitRecord,
): Promise<WriteRecord | 'not_done'> {
  if (!asked.outcome) return stopAt(step, asked, call.key);
  const verdict = await loadValue(asked.outcome);
  if (verdict.status === 'done') return markDone(step, call, write, verdict.result, verdict.by);
  // The relay ended the wait, as the write's own worker reported after all.
  if (verdict.status !== 'not_done') throw new Superseded();
  const untilQuietMs = write.quietAt.getTime() - Date.now();
  if (untilQuietMs > 0) {
    await step.change({ current: { ...step.run.current, until: write.quietAt } });
    throw new Paused({ type: 'sleep', ms: untilQuietMs });
  }
  if (write.afterRestore) {
    await step.change({ restored: false });
    return 'not_done';
  }
  // The write may have landed since the person looked.
  const lookup = await lookUp(services, step, call, write);
  return lookup && 'found' in lookup ? markDone(step, call, write, lookup.found, 'lookup') : 'not_done';
}

async function markDone(step: ActiveStep, call: ToolCall, write: WriteRecord, result: Json, by: string) {
  const answer = {
    body: stringifyJson(result),
    isJson: true,
    isSubstitute: true,
    origins: call.tool.external ? [call.tool.name] : [],
  };
  const end = await doneWith(step, answer, by);
  await recordEnd(write, end);
  return { ...write, end };
}
