import type { ActiveStep } from '../../domain/runs/active-step.ts';
import { mergeOrigins } from '../../domain/runs/fields.ts';
import { awaitOutcome } from '../../domain/runs/waiting.ts';
import type { ModelCall } from '../../llm/replies.ts';
import { modelToolName } from '../../llm/tool-names.ts';
import type { JsonObject } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import type { CallKey, Move } from '../../schemas/runs/execution.ts';
import { once, recall, recallUnder } from '../../store/runs/journal.ts';
import type { CallTool } from '../tool-slots.ts';
import { askUserTool, modelToolsOf } from './model-tools.ts';
import type { Prompt } from './prompt.ts';
import type { AgentTask } from './task.ts';
import { useTool } from './tool-use.ts';
import { callKey, mistake, promptKey, turnKey, type CallResult, type Turn } from './transcript.ts';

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
  if (call.name !== task.closing.name || 'problem' in call) {
    await once(step.holder, 'result', key, () => answer(callTool, step, task, key, call));
    return { type: 'answered' };
  }
  const results = await recallUnder<CallResult>(step.key, 'result');
  if (results.has(key)) return { type: 'answered' };
  const isPremature = turn.calls.some(
    ({ name }, other) => name !== call.name && !results.get(callKey(step, turnNumber, other))?.asProposed,
  );
  const closed = isPremature
    ? { problems: [`read the results of your other calls first, then call "${call.name}" alone`] }
    : await task.close(call.arguments, await originsSeen(step, results));
  if (!('problems' in closed)) return closed;
  await once(step.holder, 'result', key, () => Promise.resolve(mistake(closed.problems.join('; '))));
  return { type: 'answered' };
}

/** All that the model has read may have shaped all that it says. */
async function originsSeen(step: ActiveStep, results?: Map<string, CallResult>): Promise<string[]> {
  const prompt = await recall<Prompt>(promptKey(step));
  const seen = results ?? (await recallUnder<CallResult>(step.key, 'result'));
  return mergeOrigins(prompt?.origins ?? [], ...[...seen.values()].map(({ origins }) => origins));
}

async function answer(callTool: CallTool, step: ActiveStep, task: AgentTask, key: string, call: ModelCall) {
  if ('problem' in call) return mistake(call.problem);
  if (call.name === askUserTool.name && task.questions) return askUser(step, key, call.arguments);
  const use = task.tools.find(({ tool }) => modelToolName(tool) === call.name);
  if (use) return useTool(callTool, step, { key, use, args: call.arguments, seen: await originsSeen(step) });
  const names = modelToolsOf(step, task).map(({ name }) => name);
  return mistake(`there is no function "${call.name.slice(0, 100)}"; there are ${names.join(', ')}`);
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
