import { hasFieldNamed } from '../compiler/yielding-names.ts';
import type { Step } from '../schemas/definitions/steps.ts';
import { de, en, joinPhrases, mapPhrase, phrase, type Phrase } from '../schemas/phrase.ts';
import type { ActiveStep } from './active-step.ts';
import { bestOf, joinBranches } from './branches/join.ts';
import { causeBelow } from './causes.ts';
import { pauseForChildren } from './children/awaiting.ts';
import { describeUnsettledChildren } from './children/doubts.ts';
import { responseAfter } from './children/responses.ts';
import type { NextMove } from './drive.ts';
import { storeFields, unfilledOnSideExit, withoutValues } from './fields.ts';
import { describeWritesOfVisit } from './interlock/doubts.ts';
import { reload, type Done, type Fail, type Reload, type StepResult } from './results.ts';
import type { StepEvent } from './run-events.ts';
import { shorten } from './state.ts';
import { fallbackOf } from './steps/index.ts';
import { titleAfter } from './title.ts';
import { beginWait } from './waits/pauses.ts';

/** What a step's result means for the run, and for the execution that asked for the step. */
export interface Conclusion {
  event?: StepEvent;
  /** It holds only once the event is committed. */
  move: NextMove | Reload;
}

export async function conclude(step: ActiveStep, result: StepResult): Promise<Conclusion> {
  switch (result.type) {
    case 'done':
      return finishStep(step, result);
    case 'end':
      return { event: { ...result, type: 'ended' }, move: { type: 'ended', status: result.status } };
    case 'fail':
      return followFailure(step, result);
    case 'wait':
      return beginWait(step, result);
    case 'spawn': {
      const { standing, children, items, backoffEnd } = result;
      const isInterrupted = standing === 'interrupted' || backoffEnd !== undefined;
      const cause = isInterrupted ? await causeBelow(step.store, step.run) : undefined;
      return {
        event: { type: 'children_awaited', standing, items, backoffEnd, cause },
        move: await pauseForChildren(step, children),
      };
    }
    case 'note':
      return { event: result.event, move: reload };
    case 'calls':
    case 'answered':
    case 'reload':
      return { move: result };
  }
}

/** The step, its fields and the way on are one event, so that none of them is stored without the others. */
async function finishStep(step: ActiveStep, done: Done): Promise<Conclusion> {
  const { next, exit, fills = {}, output, status = 'completed', error, until, items } = done;
  const joined = step.definition?.kind === 'parallel' ? await joinBranches(step) : undefined;
  const fields = { ...joined?.fields, ...(await storeFields(step.store.values, fills, step.holder)) };
  const response = bestOf([joined?.response, await responseAfter(step, done)]);
  const title = await titleAfter(step, fields);
  const results = {
    ...(title && { title }),
    ...(output && { output: await step.storeValue(output.value), outputOrigins: output.origins }),
    // A later output replaces an earlier one, and so must replace its trace too.
    ...(output &&
      (output.trace ?? step.run.outputTrace) && {
        outputTrace: await step.storeValue(output.trace ?? { extractions: [], readFrom: [] }),
      }),
    ...(response && { response }),
  };
  return {
    event: {
      type: 'step_finished',
      status,
      next,
      exit,
      error,
      until,
      items,
      fields,
      visits: joined?.visits,
      results,
    },
    move: next === undefined ? { type: 'ended', status: 'completed' } : { type: 'next', step: next },
  };
}

/** `onFailure` never leads past a write, because a fallback step might make it again. */
async function followFailure(
  step: ActiveStep,
  { message, culprit, stopsRun, items }: Fail,
): Promise<Conclusion> {
  const writes = await describeWritesOfVisit(step.store, step.run);
  const obstacle =
    writes.length > 0
      ? phrase(
          `Before that, ${writes.map(en).join(', ')}. A retry goes on without repeating a write.`,
          `Zuvor hatte der Schritt zu schreiben begonnen: ${writes.map(de).join(', ')}. Wird der Lauf wiederholt, schreibt er nichts doppelt.`,
        )
      : !stopsRun && (await describeUnsettledChildren(step));
  const { definition } = step;
  if (obstacle || stopsRun || !definition || definition.onFailure === 'fail') {
    const event = {
      type: 'step_failed',
      message: obstacle ? joinPhrases([message, obstacle], ' ') : message,
      culprit,
      items,
    } as const;
    return { event, move: { type: 'ended', status: 'failed' } };
  }
  // Another worker may be about to claim a write of this step. So the step is first given up in the store, and then
  // this function looks for writes again. Either that look finds the claim, or the claim's check finds the step given up.
  if (!step.run.current.givenUp) return { event: { type: 'step_given_up', message, items }, move: reload };
  return finishStep(step, {
    type: 'done',
    ...wayAfterFailure(step, definition, mapPhrase(message, shorten)),
    // The message may quote a service.
    result: { value: { error: shorten(en(message)) }, origins: ['reason'] },
    status: 'failed',
    error: message,
    items,
  });
}

function wayAfterFailure(
  { run, plan }: ActiveStep,
  definition: Step,
  message: Phrase,
): Pick<Done, 'next' | 'fills'> {
  const { id, onFailure } = definition;
  const { next, unfilled } = fallbackOf(definition);
  if (typeof onFailure === 'string') return { next, fills: withoutValues(unfilled, message) };
  const fills = unfilledOnSideExit(run, unfilled, message);
  if (!hasFieldNamed(plan.workflow, 'failure'))
    fills.failure = { value: { step: id, message: en(message) }, origins: ['failure'] };
  return { next: onFailure.next, fills };
}
