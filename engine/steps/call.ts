import { phrase } from '../../schemas/phrase.ts';
import type { ActiveStep } from '../active-step.ts';
import { culpritBelow } from '../causes.ts';
import { awaitChild } from '../children/awaiting.ts';
import { inputMaker } from '../children/call-input.ts';
import { failIfWriteInDoubt } from '../children/doubts.ts';
import { callForEach } from '../children/each.ts';
import { describeEnd, fillInto } from '../children/ends.ts';
import { calledWorkflow } from '../children/launch.ts';
import { isHalt, type StepResult } from '../results.ts';
import { wasCutShort } from '../status.ts';

export async function runCall(step: ActiveStep): Promise<StepResult> {
  const { workflow, each, onFailure } = step.as('call');
  const called = await calledWorkflow(step, workflow);
  if (each !== undefined) return callForEach(step, called);

  const makeInput = async () => (await inputMaker(step, called))();
  const ticket = String(step.run.current.tries);
  const child = await awaitChild(step, { key: `${step.key}/child`, called, ticket }, makeInput);
  if (isHalt(child)) return child;
  const { status, output, outputOrigins: origins = [], outputTrace } = child;
  const doubt = wasCutShort(child) && (await failIfWriteInDoubt(step, child, describeEnd(child)));
  if (doubt) return doubt;
  // A person's "no" is no failure, so a path for failures must not lead round it.
  if (status === 'rejected' && onFailure !== 'continue')
    return { type: 'end', status, reason: describeEnd(child) };
  if (status !== 'completed' && status !== 'skipped')
    return { type: 'fail', message: describeEnd(child), culprit: culpritBelow(child) };
  const noValue =
    status === 'skipped'
      ? describeEnd(child)
      : phrase(`"${workflow}" ended without an output.`, `„${workflow}“ endete ohne Ergebnis.`);
  if (!output) return fillInto(step, { noValue });
  const trace = outputTrace && (await step.loadValue(outputTrace));
  return fillInto(step, { value: await step.loadValue(output), origins, trace });
}
