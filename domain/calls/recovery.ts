import { setTimeout as sleep } from 'node:timers/promises';
import { ValueError } from '../../compiler/errors.ts';
import { isEmpty } from '../../compiler/rules.ts';
import { renderFill, renderToolInput } from '../../compiler/templates/render.ts';
import { stringifyJson, type Json } from '../../schemas/json.ts';
import { loadValue } from '../../store/runs/values.ts';
import { findWaitByKey, type WaitRecord } from '../../store/runs/waits.ts';
import { recordEnd, type WriteRecord } from '../../store/runs/writes.ts';
import { prepareCall } from '../../tools/catalog.ts';
import { ToolFault } from '../../tools/faults.ts';
import { Paused, Superseded, type ActiveStep } from '../runs/active-step.ts';
import { createWait, stopAt } from '../runs/waiting.ts';
import type { WorkerServices } from '../services.ts';
import { attemptWrite, doneWith } from './attempts.ts';
import { permit } from './permission.ts';
import { resultOf, type ToolCall } from './tool-call.ts';

/** Repeats that were cut off by a crash. One that ends in an error is the last. */
const mostRepeats = 5;
/** Services commonly forget an idempotency key after a day. */
const repeatWindowMs = 12 * 3600_000;
/** Gives a service that has just failed a moment to finish what it began. */
const breatherMs = 500;

type Lookup = { found: Json } | { missed: string };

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
  const waitKey = `${call.key}/unknown/${write.attempt}`;
  const asked = await findWaitByKey(waitKey);
  if (asked) return followVerdict(services, step, call, write, asked);

  if (write.end) await sleep(breatherMs);
  const tried: string[] = [];
  if (mayRepeat(call, write)) {
    try {
      return (await attemptWrite(services, step, call, { before: write, isRepeat: true })).write;
    } catch (fault) {
      if (!(fault instanceof ToolFault)) throw fault;
      tried.push(`It could not be repeated: ${fault.message}.`);
    }
  }
  const lookup = write.afterRestore ? undefined : await lookUp(services, step, call);
  if (lookup && 'found' in lookup) return markDone(step, call, write, lookup.found, 'lookup');
  if (lookup) tried.push(lookup.missed);

  const cause =
    write.end && 'detail' in write.end ? write.end.detail : 'the worker stopped before it recorded an answer';
  const message = [
    `Whether ${call.tool.name} took effect is unknown: ${write.repeats ? 'it was repeated under the same key, and ' : ''}${cause}.`,
    ...tried,
    'Check in the service whether it holds these values. Then resume with "done" or "not_done", or discard the run.',
  ].join(' ');
  const doubted = { tool: call.tool.name, input: call.input, sentAt: write.sentAt.toISOString() };
  const request = { type: 'interruption', reason: 'outcome_unknown', message, write: doubted } as const;
  return stopAt(step, await createWait(step, waitKey, { request }), call.key);
}

function mayRepeat({ tool }: ToolCall, { repeats, end, sentAt, afterRestore }: WriteRecord): boolean {
  if (tool.recovery !== 'repeat' || afterRestore || Date.now() - sentAt.getTime() > repeatWindowMs)
    return false;
  return repeats === 0 || (!end && repeats < mostRepeats);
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
  // The reconciler ended the wait, as the write's own worker reported after all.
  if (verdict.status !== 'not_done') throw new Superseded();
  const untilQuietMs = write.quietAt.getTime() - Date.now();
  if (untilQuietMs > 0) throw new Paused({ type: 'sleep', ms: untilQuietMs });
  if (write.afterRestore) {
    await step.change({ restored: false });
    return 'not_done';
  }
  // The write may have landed since the person looked.
  const lookup = await lookUp(services, step, call);
  return lookup && 'found' in lookup ? markDone(step, call, write, lookup.found, 'lookup') : 'not_done';
}

async function lookUp(
  services: WorkerServices,
  step: ActiveStep,
  call: ToolCall,
): Promise<Lookup | undefined> {
  const { lookup } = call.tool;
  if (!lookup) return undefined;
  const tool = step.tool(lookup.tool);
  try {
    const input = renderToolInput(lookup.input, tool.input, await step.scope([], { input: call.input }));
    const context = await permit(services, step, { ...call, tool, input });
    const result = resultOf(await (await prepareCall(tool, input, context)).send());
    const found = renderFill(lookup.found, await step.scope([], { input: call.input, result }));
    if ('value' in found && showsSomething(found.value)) return { found: found.value };
    return { missed: `${tool.name} did not find it, which is no proof.` };
  } catch (error) {
    if (!(error instanceof ToolFault || error instanceof ValueError)) throw error;
    return { missed: `Looking it up with ${tool.name} failed: ${error.message.replace(/\.$/, '')}.` };
  }
}

/** `false`, `0` and `{}` are not empty to a rule, but a service that answers so has found nothing. */
function showsSomething(value: Json): boolean {
  return !isEmpty(value) && value !== false && value !== 0 && stringifyJson(value) !== '{}';
}

async function markDone(step: ActiveStep, call: ToolCall, write: WriteRecord, result: Json, by: string) {
  const answer = {
    body: stringifyJson(result),
    isJson: true,
    origins: call.tool.external ? [call.tool.name] : [],
  };
  const end = await doneWith(step, answer, by);
  await recordEnd(write, end);
  return { ...write, end };
}
