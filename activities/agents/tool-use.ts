import { schemaWithoutFixed, withoutFixed } from '../../compiler/json-schema/parameters.ts';
import { isEmpty } from '../../compiler/rules.ts';
import type { Rejection } from '../../domain/calls/approvals.ts';
import type { MadeCall } from '../../domain/calls/call-tool.ts';
import { isRepeatedWrite } from '../../domain/calls/repeats.ts';
import { CallRefused } from '../../domain/calls/tool-call.ts';
import { StepFailure, type ActiveStep } from '../../domain/runs/active-step.ts';
import { modelToolName } from '../../llm/tool-names.ts';
import type { ToolUse } from '../../schemas/definitions/steps.ts';
import { stringifyJson } from '../../schemas/json.ts';
import { describeProblems } from '../../schemas/problems.ts';
import { guardAddresses } from '../addresses/guard.ts';
import { renderInput } from '../tool-input.ts';
import type { CallTool } from '../tool-slots.ts';
import { present } from './fence.ts';
import type { FunctionCall, ModelFunction } from './task.ts';
import { mistake, type CallResult } from './transcript.ts';

export function toolFunction(callTool: CallTool, step: ActiveStep, use: ToolUse): ModelFunction {
  const { name, description, input } = step.tool(use.tool);
  return {
    tool: { name: modelToolName(name), description, parameters: schemaWithoutFixed(input, use.fixed) },
    answer: (call) => useTool(callTool, step, use, call),
  };
}

async function useTool(
  callTool: CallTool,
  step: ActiveStep,
  use: ToolUse,
  { key, args, seen }: FunctionCall,
) {
  const tool = step.tool(use.tool);
  const fixed = await renderInput(step, tool, use.fixed);
  const [blank] = Object.entries(fixed.values).find(([, value]) => isEmpty(value)) ?? [];
  if (blank !== undefined) throw new StepFailure(`The fixed value "${blank}" of ${tool.name} is empty.`);

  const chosen = withoutFixed(args, use.fixed);
  const checked = await step.compute('checkToolInput', tool.input, { ...chosen, ...fixed.values });
  if (!checked.ok) {
    // The model neither knows the fixed values nor can mend them.
    const ofFixed = checked.problems.filter(({ path }) =>
      Object.hasOwn(use.fixed, path.split(/[.[]/)[0] ?? ''),
    );
    if (ofFixed.length)
      throw new StepFailure(`A fixed value does not fit ${tool.name}: ${describeProblems(ofFixed)}.`);
    return mistake(describeProblems(checked.problems));
  }
  const origins = {
    ...Object.fromEntries(Object.keys(chosen).map((name) => [name, seen])),
    ...fixed.origins,
  };
  const proposal = {
    key,
    tool,
    input: checked.value,
    origins,
    fixed: Object.keys(use.fixed),
    approval: use.approval,
  };
  const repeats = (await isRepeatedWrite(step, proposal))
    ? `The model has already called ${tool.name} with these values. This would be a second write.`
    : undefined;
  try {
    const made = await callTool(
      step,
      await guardAddresses(
        step,
        { ...proposal, repeats },
        { templates: use.fixed, allowExternal: use.allowExternal },
      ),
    );
    return 'rejection' in made ? toldOfRejection(made.rejection) : toldOfResult(made, tool.readOnly);
  } catch (error) {
    if (!(error instanceof CallRefused)) throw error;
    // The message quotes the service.
    const quoted = tool.external ? [tool.name] : [];
    return {
      ...mistake(error.message),
      content: `Error:\n${present(error.message, quoted)}`,
      origins: quoted,
    };
  }
}

export function toldOfRejection({ comment, expired }: Rejection): CallResult {
  const what = expired ? 'Nobody approved this call in time' : 'A person rejected this call';
  return mistake(
    `${what}, so it was not made. Do not propose it again.${comment && ` Their comment: ${comment}`}`,
  );
}

function toldOfResult({ result, origins, approved, lost }: MadeCall, isRead: boolean): CallResult {
  const edits = Object.keys(approved?.edits ?? {}).length > 0 && stringifyJson(approved?.edits);
  const notes = [
    edits && `The approver changed these values before the call was made: ${edits}`,
    approved?.comment && `The approver's comment: ${approved.comment}`,
    lost,
  ].filter((note) => typeof note === 'string' && note !== '');
  return {
    content: [...notes, result === null ? 'Done. There is no result.' : present(result, origins)].join('\n'),
    origins,
    asProposed: !isRead && !edits,
  };
}
