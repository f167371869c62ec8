import type { SupervisedWorkflow } from '../../../schemas/definitions/steps.ts';
import { en, phrase } from '../../../schemas/phrase.ts';
import { objectIn } from '../../../schemas/runs/model-arguments.ts';
import { hasEnded } from '../../../schemas/runs/run.ts';
import type { ActiveStep } from '../../active-step.ts';
import { awaitChild } from '../../children/awaiting.ts';
import { failIfWriteInDoubt } from '../../children/doubts.ts';
import { describeEnd } from '../../children/ends.ts';
import { findChild, type CalledWorkflow } from '../../children/launch.ts';
import { fingerprint } from '../../fingerprint.ts';
import { isHalt, type Fail, type Halt } from '../../results.ts';
import type { RunState } from '../../run-state.ts';
import { wasCutShort } from '../../status.ts';
import { present } from '../fence.ts';
import type { FunctionCall, ModelFunction } from '../task.ts';
import { toldOfRejection } from '../tool-use.ts';
import { loadTranscript, mistake, type CallResult } from '../transcript.ts';
import { inputFor, inputSchemaOf, tracedInput } from './input.ts';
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
): Promise<CallResult | Halt> {
  const { workflow, maxCalls = Infinity, respondWith } = choice.use;
  const proposed = objectIn(args.input);
  if (!proposed || Object.keys(args).some((name) => name !== 'reason' && name !== 'input')) {
    return mistake(
      phrase(
        'the arguments are "reason" and "input", an object with the values for the workflow',
        'Die Argumente sind „reason“ und „input“, ein Objekt mit den Werten für den Workflow',
      ),
    );
  }
  const earlier = (await loadTranscript(step, turn - 1)).turns
    .flatMap(({ results: [result] }) => result?.child ?? [])
    .filter((child) => child.workflow === workflow);
  if (earlier.length >= maxCalls)
    return mistake(
      phrase(
        `this workflow has reached its limit of calls, which is ${maxCalls}`,
        `Dieser Workflow hat seine Höchstzahl an Aufrufen erreicht (${maxCalls})`,
      ),
    );
  const input = await inputFor(step, choice, proposed, seen);
  if ('problem' in input) return mistake(input.problem);

  // The same input meets the same child until that has completed: a failed one is retried, and
  // nobody is asked twice about a rejected one.
  const slot = fingerprint([workflow, input.input]);
  const round = earlier.filter((child) => child.slot === slot && child.status === 'completed').length;
  const childKey = `${step.key}/child/${slot}/${round}`;
  const previous = earlier.findLast((child) => child.slot === slot);
  // A run that exists has been allowed already, and going on with it repeats none of its writes.
  const isNewRun = (!previous || previous.status === 'completed') && !(await findChild(step, childKey));
  const verdict = isNewRun ? await askBeforeRepeat(step, key, choice.called, input) : {};
  if (isHalt(verdict)) return verdict;
  if (verdict.rejection) return toldOfRejection(verdict.rejection);
  const request = {
    key: childKey,
    called: choice.called,
    ticket: `${key}/${step.run.current.tries}`,
    supervised: { respondWith },
  };
  const child = await awaitChild(step, request, () => tracedInput(step, choice, input));
  if (isHalt(child)) return child;
  const { _id: run, status } = child;
  if (!hasEnded(status)) throw new Error(`${run} has not ended.`);
  const failure = wasCutShort(child) && (await failIfUnsafeToTell(step, child));
  if (failure) return failure;
  const told = await toldOf(step, child, earlier.length + 1 < maxCalls);
  return { ...told, child: { run, workflow, slot, status } };
}

/**
 * Fails the step if the child has a write in doubt, or if it or a run below it was cancelled. A model that was told of
 * this might call the workflow again, and so repeat the write or do what a person has stopped.
 */
async function failIfUnsafeToTell(step: ActiveStep, child: RunState): Promise<Fail | undefined> {
  const doubt = await failIfWriteInDoubt(step, child, describeEnd(child));
  if (doubt) return doubt;
  const [cancelled] =
    child.status === 'cancelled'
      ? [child]
      : await step.store.tree.findDescendants(child._id, ['cancelled'], 1);
  return cancelled && { type: 'fail', message: describeEnd(cancelled) };
}

async function toldOf(step: ActiveStep, child: RunState, hasCallsLeft: boolean): Promise<CallResult> {
  const { status, response, workflow } = child;
  if (status === 'completed') {
    if (!response) return { content: 'The workflow completed. It has no result.', origins: [] };
    const { origins } = response;
    return { content: present(await step.loadValue(response.value), origins), origins };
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
    content: `Error: the workflow ended as ${status}. ${advice}\n${present(en(problem), origins)}`,
    origins,
    problem,
  };
}
