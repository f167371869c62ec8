import type { ActiveStep } from '../../domain/runs/active-step.ts';
import type { ModelTool } from '../../llm/provider.ts';
import { modelToolName } from '../../llm/tool-names.ts';
import type { ToolUse } from '../../schemas/definitions/steps.ts';
import { isJsonObject, stringifyJson, type JsonObject } from '../../schemas/json.ts';
import type { AgentTask } from './task.ts';

export const askUserTool = {
  name: 'ask_user',
  description: 'Asks the person who started this run, and waits for the answer. Ask one thing at a time.',
  parameters: { type: 'object', properties: { question: { type: 'string' } }, required: ['question'] },
} satisfies ModelTool;

export function withoutFixed(values: JsonObject, { fixed }: ToolUse): JsonObject {
  return Object.fromEntries(Object.entries(values).filter(([name]) => !Object.hasOwn(fixed, name)));
}

function describeTool(step: ActiveStep, use: ToolUse): ModelTool {
  const { name, description, input } = step.tool(use.tool);
  const { properties, required } = input;
  const schema = {
    ...input,
    properties: withoutFixed(isJsonObject(properties) ? properties : {}, use),
    ...(Array.isArray(required) && {
      required: required.filter((key) => typeof key === 'string' && !Object.hasOwn(use.fixed, key)),
    }),
  };
  // The client's JSON writer cannot take a bigint, which a bound in a schema may be.
  return {
    name: modelToolName(name),
    description,
    parameters: JSON.parse(stringifyJson(schema)) as JsonObject,
  };
}

export function modelToolsOf(step: ActiveStep, task: AgentTask): ModelTool[] {
  return [
    ...task.tools.map((use) => describeTool(step, use)),
    ...(task.questions ? [askUserTool] : []),
    task.closing,
  ];
}
