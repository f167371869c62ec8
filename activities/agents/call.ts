import type { ActiveStep } from '../../domain/runs/active-step.ts';
import { canonicalJson } from '../../schemas/json.ts';
import type { CallKey, Move } from '../../schemas/runs/execution.ts';
import { once, recall } from '../../store/runs/journal.ts';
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
  { turn: turnNumber, call: index }: CallKey,
): Promise<Move | { type: 'answered' }> {
  const key = callKey(step, turnNumber, index);
  const turn = await recall<Turn>(turnKey(step, turnNumber));
  const call = turn?.calls[index];
  if (!turn || !call) throw new Error(`${key} is not in the journal.`);
  const answered = async (work: () => Promise<CallResult>) => {
    await once(step.holder, 'result', key, work);
    return { type: 'answered' } as const;
  };
  const corrected = (problem: string) => answered(() => Promise.resolve(mistake(problem)));
  if ('problem' in call) return corrected(call.problem);

  const called = task.functions.find(({ tool }) => tool.name === call.name);
  const sameAs = (other: (typeof turn.calls)[number]) =>
    'arguments' in other &&
    other.name === call.name &&
    canonicalJson(other.arguments) === canonicalJson(call.arguments);
  if (called && turn.calls.slice(0, index).some(sameAs)) return answered(() => Promise.resolve(twin));
  if (called)
    return answered(() => called.answer({ key, turn: turnNumber, args: call.arguments, seen: turn.origins }));
  const { closing } = task;
  if (!('tool' in closing) || closing.tool.name !== call.name) {
    const names = modelToolsOf(task).map((tool) => tool.name);
    return corrected(`there is no function "${call.name.slice(0, 100)}"; there are ${names.join(', ')}`);
  }

  const others = turn.calls.flatMap(({ name }, other) =>
    name === call.name ? [] : callKey(step, turnNumber, other),
  );
  const results = await Promise.all(others.map((other) => recall<CallResult>(other)));
  if (!results.every((result) => result?.asProposed)) {
    return corrected(`read the results of your other calls first, then call "${call.name}" alone`);
  }
  const closed = await closing.close(call.arguments, turn.origins);
  return 'problems' in closed ? corrected(closed.problems.join('; ')) : closed;
}
