import { awaitChild } from '../../domain/children/awaiting.ts';
import { failIfWriteInDoubt } from '../../domain/children/doubts.ts';
import { findChild, type CalledWorkflow } from '../../domain/children/launch.ts';
import { StepFailure, type ActiveStep } from '../../domain/runs/active-step.ts';
import { objectIn } from '../../llm/replies.ts';
import type { SupervisedWorkflow } from '../../schemas/definitions/steps.ts';
import { hasEnded } from '../../schemas/runs/run.ts';
import { fingerprint } from '../../store/ids.ts';
import type { RunRecord } from '../../store/runs/runs.ts';
import { findDescendants } from '../../store/runs/tree.ts';
import { loadValue } from '../../store/runs/values.ts';
import { present } from '../agents/fence.ts';
import type { FunctionCall, ModelFunction } from '../agents/task.ts';
import { toldOfRejection } from '../agents/tool-use.ts';
import { loadTranscript, mistake, type CallResult } from '../agents/transcript.ts';
import { describeEnd } from '../children/ends.ts';
import { inputFor, inputSchemaOf } from './input.ts';
import { askBeforeRepeat } from './repeats.ts';

/** A workflow that a supervisor may call. */
export interface Choice {
  use: SupervisedWorkflow;
  called: CalledWorkflow;
  /** As the model knows it. */
  name: string;
}

export function workflowFunction(step: ActiveStep, choice: Choice): ModelFunction {
  const { key, name = key, description, trigger } = choice.called.plan.workflow;
  // References in a schema start from the root of the parameters.
  const { $defs, definitions, ...input } = inputSchemaOf(choice);
  return {
    tool: {
      name: choice.name,
      description: choice.use.description ?? description ?? trigger.responsibility ?? name,
      parameters: {
        type: 'object',
        properties: { reason: { type: 'string', description: 'Why this workflow is the next move.' }, input },
        required: ['reason', 'input'],
        $defs,
        definitions,
      },
    },
    answer: (call) => useWorkflow(step, choice, call),
  };
}

async function useWorkflow(
  step: ActiveStep,
  choice: Choice,
  { key, turn, args, seen }: FunctionCall,
): Promise<CallResult> {
  const { workflow, maxCalls = Infinity, respondWith } = choice.use;
  const proposed = objectIn(args.input);
  if (!proposed || Object.keys(args).some((name) => name !== 'reason' && name !== 'input')) {
    return mistake('the arguments are "reason" and "input", an object with the values for the workflow');
  }
  const earlier = (await loadTranscript(step, turn - 1)).turns
    .flatMap(({ results: [result] }) => result?.child ?? [])
    .filter((child) => child.workflow === workflow);
  if (earlier.length >= maxCalls)
    return mistake(`this workflow has reached its limit of calls, which is ${maxCalls}`);
  const input = await inputFor(step, choice, proposed, seen);
  if ('problem' in input) return mistake(input.problem);

  // The same input meets the same child until that has completed: a failed one is retried, and
  // nobody is asked twice about a rejected one.
  const slot = fingerprint([workflow, input.input]);
  const round = earlier.filter((child) => child.slot === slot && child.status === 'completed').length;
  const childKey = `${step.key}/child/${slot}/${round}`;
  const previous = earlier.findLast((child) => child.slot === slot);
  // A run that exists has been allowed already, and going on with it repeats none of its writes.
  const isNewRun = (!previous || previous.status === 'completed') && !(await findChild(childKey));
  const rejection = isNewRun && (await askBeforeRepeat(step, key, choice.called, input));
  if (rejection) return toldOfRejection(rejection);
  const request = {
    key: childKey,
    called: choice.called,
    ticket: `${key}/${step.run.current.tries}`,
    supervised: { respondWith },
  };
  const child = await awaitChild(step, request, () => Promise.resolve(input));
  const { _id: run, status } = child;
  if (!hasEnded(status)) throw new Error(`${run} has not ended.`);
  if (status === 'cancelled' || status === 'failed') await failIfUnsafeToTell(child);
  const told = await toldOf(child, earlier.length + 1 < maxCalls);
  return { ...told, child: { run, workflow, slot, status } };
}

/** A model would try again what may have been written, or what a person stopped. */
async function failIfUnsafeToTell(child: RunRecord): Promise<void> {
  await failIfWriteInDoubt(child, describeEnd(child));
  const [cancelled] =
    child.status === 'cancelled' ? [child] : await findDescendants(child._id, 1, ['cancelled']);
  if (cancelled) throw new StepFailure(describeEnd(cancelled));
}

async function toldOf(child: RunRecord, hasCallsLeft: boolean): Promise<CallResult> {
  const { status, response, workflow } = child;
  if (status === 'completed') {
    if (!response) return { content: 'The workflow completed. It has no result.', origins: [] };
    const { origins } = response;
    return { content: present(await loadValue(response.value), origins), origins };
  }
  // The message may quote a service, or a model that has read a stranger's text.
  const origins = [workflow];
  const problem = describeEnd(child);
  const again = hasCallsLeft
    ? 'Called with the same input, it goes on from the failed step; with another, it repeats them.'
    : 'It cannot be called again.';
  const advice =
    status === 'failed'
      ? `Steps before the failure have taken effect. ${again}`
      : 'Do not call it with this input again.';
  return {
    content: `Error: the workflow ended as ${status}. ${advice}\n${present(problem, origins)}`,
    origins,
    problem,
  };
}
