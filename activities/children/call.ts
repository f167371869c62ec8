import { awaitChild } from '../../domain/children/awaiting.ts';
import { failIfWriteInDoubt } from '../../domain/children/doubts.ts';
import { calledWorkflow } from '../../domain/children/launch.ts';
import { StepFailure, type ActiveStep } from '../../domain/runs/active-step.ts';
import { endRun } from '../../domain/runs/advance.ts';
import type { Move } from '../../schemas/runs/execution.ts';
import { loadValue } from '../../store/runs/values.ts';
import { inputMaker } from './call-input.ts';
import { callForEach } from './each.ts';
import { describeEnd, fillInto } from './ends.ts';

export async function runCall(step: ActiveStep): Promise<Move> {
  const { workflow, each, onFailure } = step.as('call');
  const called = await calledWorkflow(step, workflow);
  if (each !== undefined) return callForEach(step, called);

  const makeInput = async () => (await inputMaker(step, called))();
  const ticket = String(step.run.current.tries);
  const child = await awaitChild(step, { key: `${step.key}/child`, called, ticket }, makeInput);
  const { status, output, outputOrigins: origins = [] } = child;
  if (status === 'cancelled' || status === 'failed') await failIfWriteInDoubt(child, describeEnd(child));
  if (status === 'rejected' && onFailure === 'fail') return endRun(step, status, describeEnd(child));
  if (status !== 'completed' && status !== 'skipped') throw new StepFailure(describeEnd(child));
  const noValue = status === 'skipped' ? describeEnd(child) : `"${workflow}" ended without an output.`;
  return fillInto(step, output ? { value: await loadValue(output), origins } : { noValue });
}
