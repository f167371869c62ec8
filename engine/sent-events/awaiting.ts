import { printValue } from '../../compiler/values/text.ts';
import { checkShape } from '../../schemas/check.ts';
import { de, en, joinPhrases, phrase } from '../../schemas/phrase.ts';
import { EventKey, type Receipt } from '../../schemas/runs/sent-events.ts';
import type { ActiveStep } from '../active-step.ts';
import { StepFailure } from '../failures.ts';
import { unfilledOnSideExit } from '../fields.ts';
import { isHalt, reload, type Done, type Fail, type StepResult } from '../results.ts';
import { rootOf, type EventWait } from '../run-state.ts';
import { endOfWait } from '../waits/end-of-wait.ts';
import { obtainReceipt, timeoutFailsRun } from './receipts.ts';
import { topicOf } from './topics.ts';

/** A `wait` step with `event`. It is done again from its start each time that the run is woken. */
export async function awaitEvent(step: ActiveStep, name: string): Promise<StepResult> {
  const { current } = step.run;
  // If this try of the step has subscribed before, the key and the deadline are on the run, and are not worked out again.
  const begun = current.event?.tries === current.tries ? current.event : undefined;
  const wait = begun ?? (await describeWait(step, name));
  if (!wait) return reload;
  const until = begun ? current.until : await deadlineOf(step);

  const receipt = await obtainReceipt(step, wait, until);
  if (receipt) return isHalt(receipt) ? receipt : finish(step, receipt, until);
  // The run sleeps only if it had subscribed before it looked. So every later event finds its subscription.
  if (begun && current.subscription !== undefined) return { type: 'wait', on: 'event', until };
  return { type: 'note', event: { type: 'subscribed', wait, until, topic: topicOf(wait) } };
}

/** Undefined if the root run has just been deleted. */
async function describeWait(step: ActiveStep, name: string): Promise<EventWait | undefined> {
  const { run, store } = step;
  const key = checkShape(EventKey, (await step.render(step.as('wait').key ?? null)) ?? '');
  if (!key.ok) {
    const flaw = key.problems[0]?.message ?? phrase('is no key', 'ist kein Schlüssel');
    throw new StepFailure(
      phrase(`What "key" gives ${en(flaw)}.`, `Das Ergebnis von „key“ passt nicht: ${de(flaw)}.`),
    );
  }
  const root = run.parent ? await store.runs.find(rootOf(run)) : run;
  if (!root) return undefined;
  return { name, key: printValue(key.value), since: root.createdAt, tries: run.current.tries };
}

async function deadlineOf(step: ActiveStep): Promise<Date | undefined> {
  const { seconds, until } = step.as('wait');
  if (seconds === undefined && until === undefined) return undefined;
  // Even if `until` has gone by, the step takes an event that was sent before it began.
  const countFrom = async (start: Date) =>
    new Date(Math.max((await endOfWait(step, start)).getTime(), start.getTime()));
  const { current } = step.run;
  const deadline = current.until ?? (await countFrom(current.startedAt));
  const now = step.now();
  const isToWaitAgain = current.tries > 1 && timeoutFailsRun(step) && deadline <= now;
  return isToWaitAgain ? countFrom(now) : deadline;
}

function finish(step: ActiveStep, receipt: Receipt, until: Date | undefined): Done | Fail {
  const { into, next, onTimeout, seconds } = step.as('wait');
  if (!('timedOut' in receipt)) {
    const { data: value, origins } = receipt;
    return { type: 'done', next, until, fills: into === undefined ? {} : { [into]: { value, origins } } };
  }
  const reason = phrase(
    `The event "${receipt.name}" did not come in time.`,
    `Das Ereignis „${receipt.name}“ ist nicht rechtzeitig eingetroffen.`,
  );
  if (onTimeout === undefined) {
    // A retry counts `seconds` anew, whereas the time of `until` has gone by for good.
    const remedy = seconds
      ? phrase('A retry waits for it again.', 'Eine Wiederholung wartet erneut darauf.')
      : phrase(
          'A retry takes it if it has come by then.',
          'Eine Wiederholung nimmt es an, falls es bis dahin eingetroffen ist.',
        );
    return { type: 'fail', message: timeoutFailsRun(step) ? joinPhrases([reason, remedy], ' ') : reason };
  }
  const fills = unfilledOnSideExit(step.run, into === undefined ? [] : [into], reason);
  return { type: 'done', next: onTimeout, exit: 'onTimeout', until, fills };
}
