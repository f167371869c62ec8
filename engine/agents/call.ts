import { canonicalJson } from '../../schemas/json.ts';
import { joinPhrases, phrase } from '../../schemas/phrase.ts';
import type { ModelCall } from '../../schemas/runs/messages.ts';
import type { ActiveStep } from '../active-step.ts';
import { recall, record } from '../journal.ts';
import type { Done, End, Halt, StepResult } from '../results.ts';
import { awaitsOthers } from '../status.ts';
import { modelToolsOf, type AgentTask } from './task.ts';
import { callKey, mistake, turnKey, type CallResult, type Turn } from './transcript.ts';

const twin: CallResult = {
  content: 'Not made a second time: the same call stands earlier in this turn. See its result.',
  origins: [],
  asProposed: true,
};

/** Makes one of the calls of a turn, and records what the model is to be told. */
export async function makeCall(
  step: ActiveStep,
  task: AgentTask,
  number: number,
  index: number,
): Promise<StepResult> {
  const key = callKey(step, number, index);
  const [turn, recorded] = await Promise.all([
    recall<Turn>(step, turnKey(step, number)),
    recall<CallResult>(step, key),
  ]);
  if (recorded) return { type: 'answered' };
  const call = turn?.calls[index];
  if (!turn || !call) throw new Error(`${key} is not in the journal.`);

  const result = await answerCall(step, task, { number, turn, index, call });
  if ('type' in result) return result;
  // The run has been waiting for this call's child or card, and must not go on looking as if it still did.
  if (awaitsOthers(step.run)) return { type: 'note', event: { type: 'resumed' } };
  await record(step, 'result', key, result);
  return { type: 'answered' };
}

interface CallInTurn {
  number: number;
  turn: Turn;
  index: number;
  call: ModelCall;
}

async function answerCall(
  step: ActiveStep,
  task: AgentTask,
  { number, turn, index, call }: CallInTurn,
): Promise<CallResult | Done | End | Halt> {
  if ('problem' in call)
    return mistake(phrase(call.problem, `Die Argumente des Modells sind nicht lesbar (${call.problem})`));
  const called = task.functions.find(({ tool }) => tool.name === call.name);
  const isSame = (other: ModelCall) =>
    'arguments' in other &&
    other.name === call.name &&
    canonicalJson(other.arguments) === canonicalJson(call.arguments);
  if (called && turn.calls.slice(0, index).some(isSame)) return twin;
  const key = callKey(step, number, index);
  if (called) return called.answer({ key, turn: number, args: call.arguments, seen: turn.origins });

  const { closing } = task;
  if (!('tool' in closing) || closing.tool.name !== call.name) {
    const names = modelToolsOf(task).map((tool) => tool.name);
    return mistake(
      phrase(
        `there is no function "${call.name.slice(0, 100)}"; there are ${names.join(', ')}`,
        `Eine Funktion „${call.name.slice(0, 100)}“ gibt es nicht, nur ${names.join(', ')}`,
      ),
    );
  }
  const others = turn.calls.flatMap(({ name }, other) =>
    name === call.name ? [] : callKey(step, number, other),
  );
  const results = await Promise.all(others.map((other) => recall<CallResult>(step, other)));
  if (!results.every((result) => result?.asProposed))
    return mistake(
      phrase(
        `read the results of your other calls first, then call "${call.name}" alone`,
        `Das Modell hat „${call.name}“ aufgerufen, ohne die Ergebnisse seiner anderen Aufrufe gelesen zu haben`,
      ),
    );
  const closed = await closing.close(call.arguments, turn.origins);
  return 'problems' in closed ? mistake(joinPhrases(closed.problems, '; ')) : closed;
}
