import type { ActiveStep } from '../../engine/active-step.ts';
import { present } from '../../engine/agents/fence.ts';
import { modelToolName } from '../../engine/agents/function-names.ts';
import type { FunctionCall, ModelFunction } from '../../engine/agents/task.ts';
import { mistake, type CallResult } from '../../engine/agents/transcript.ts';
import { onceEnded } from '../../engine/children/awaiting.ts';
import { createChild, findChild } from '../../engine/children/launch.ts';
import { mergeOrigins } from '../../engine/fields.ts';
import { isHalt, type Halt } from '../../engine/results.ts';
import type { Answer } from '../../schemas/chat/conversations.ts';
import type { Subagent } from '../../schemas/chat/setup.ts';
import { limits } from '../../schemas/limits.ts';
import { en, phrase } from '../../schemas/phrase.ts';
import { statusNames } from '../../schemas/runs/status-names.ts';
import { loadValue } from '../../store/runs/values.ts';
import { withTitles } from './citations.ts';

/** A subagent is a child run, so it is paid, cancelled and deleted with the reply. */
async function ask(
  step: ActiveStep,
  { plan }: Subagent,
  { key, args: { task }, seen }: FunctionCall,
): Promise<CallResult | Halt> {
  const text = typeof task === 'string' ? task.trim() : '';
  if (!text || text.length > limits.messageCharacters)
    return mistake(
      phrase(
        `"task" must be a text of 1 to ${limits.messageCharacters} characters`,
        `„task“ muss ein Text mit 1 bis ${limits.messageCharacters.toLocaleString('de')} Zeichen sein`,
      ),
    );
  const input = {
    input: { text, mentions: [], files: [] },
    fields: { task: { value: text, origins: seen } },
    files: step.run.files,
  };
  const child = onceEnded(
    (await findChild(step, key)) ??
      (await createChild(step, { key, ticket: key, called: { pin: { plan, version: null } }, input })),
  );
  if (isHalt(child)) return child;
  if (!child.output) {
    const problem = child.error?.message ?? statusNames[child.status];
    return {
      content: `Error: it gave no answer.\n${present(en(problem), ['reason'])}`,
      origins: ['reason'],
      problem,
    };
  }

  const answer = (await loadValue(child.output)) as Answer;
  const origins = mergeOrigins(child.outputOrigins ?? []);
  return { content: present(withTitles(answer), origins), origins };
}

export function subagentFunction(step: ActiveStep, subagent: Subagent): ModelFunction {
  const task = {
    type: 'string',
    description: 'All that it needs to know. It does not see this conversation.',
  };
  return {
    tool: {
      name: modelToolName(`agent.${subagent.key}`),
      description: `Asks another agent, which can only read. ${subagent.description}`,
      parameters: { type: 'object', properties: { task }, required: ['task'] },
    },
    answer: (call) => ask(step, subagent, call),
  };
}
