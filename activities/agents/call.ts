import type { ActiveStep } from '../../domain/runs/active-step.ts';

import { awaitOutcome } from '../../domain/runs/waiting.ts';

import { modelToolName } from '../../llm/tool-names.ts';
import type { JsonObject } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import type { CallKey, Move } from '../../schemas/runs/execution.ts';
import { once, recall } from '../../store/runs/journal.ts';
import type { CallTool } from '../tool-slots.ts';
import { askUserTool, modelToolsOf } from './model-tools.ts';

import type { AgentTask } from './task.ts';
import { useTool } from './tool-use.ts';
import { callKey, mistake, turnKey, type CallResult, type Turn } from './transcript.ts';

/** Makes one of the calls of a turn, and records what the model is to be told. */
export async function makeCall(
  callTool: CallTool,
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
  if ('problem' in call) return answered(() => Promise.resolve(mistake(call.problem)));
  if (call.name !== task.closing.name)
    return answered(() => answer(callTool, step, task, { key, turn, ...call }));

  const others = turn.calls.flatMap(({ name }, other) =>
    name === call.name ? [] : callKey(step, turnNumber, other),
  );
  const results = await Promise.all(others.map((other) => recall<CallResult>(other)));
  const closed = results.every((result) => result?.asProposed)
    ? await task.close(call.arguments, turn.origins)
    : { problems: [`read the results of your other calls first, then call "${call.name}" alone`] };
  return 'problems' in closed ? answered(() => Promise.resolve(mistake(closed.problems.join('; ')))) : closed;
}

async function answer(
  callTool: CallTool,
  step: ActiveStep,
  task: AgentTask,
  { key, turn, name, arguments: args }: { key: string; turn: Turn; name: string; arguments: JsonObject },
): Promise<CallResult> {
  if (name === askUserTool.name && task.questions) return askUser(step, key, args);
  const use = task.tools.find(({ tool }) => modelToolName(tool) === name);
  if (use) return useTool(callTool, step, { key, use, args, seen: turn.origins });
  const names = modelToolsOf(step, task).map((tool) => tool.name);
  return mistake(`there is no function "${name.slice(0, 100)}"; there are ${names.join(', ')}`);
}

async function askUser(step: ActiveStep, key: string, { question }: JsonObject): Promise<CallResult> {
  const text = typeof question === 'string' ? question.trim() : '';
  if (!text || text.length > limits.commentCharacters) {
    return mistake(`"question" must be a text of 1 to ${limits.commentCharacters} characters`);
  }
  const describe = () => Promise.resolve({ request: { type: 'question', text } as const });
  const { outcome } = await awaitOutcome(step, `${key}/question`, describe);
  if (outcome.status !== 'answered') throw new Error(`The question ${key} ended as ${outcome.status}.`);
  // The owner's own words: no outside source, and no fence.
  return { content: outcome.answer, origins: [] };
}
