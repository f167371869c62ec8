import { schemaWithoutFixed, withoutFixed } from '../../compiler/json-schema/parameters.ts';
import { isEmpty } from '../../compiler/rules.ts';
import type { ToolUse } from '../../schemas/definitions/steps.ts';
import { stringifyJson } from '../../schemas/json.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import { describeProblems } from '../../schemas/problems.ts';
import type { ActiveStep } from '../active-step.ts';
import { CallRefused, StepFailure } from '../failures.ts';
import { callTool, type MadeCall } from '../interlock/call-tool.ts';
import { completeResult } from '../interlock/missing-result.ts';
import { isRepeatedWrite } from '../interlock/repeats.ts';
import { renderInput } from '../interlock/tool-input.ts';
import { isHalt, type Halt } from '../results.ts';
import type { Proposal, Rejection } from '../waits/approvals.ts';
import { present } from './fence.ts';
import { modelToolName } from './function-names.ts';
import type { FunctionCall, ModelFunction } from './task.ts';
import { mistake, type CallResult } from './transcript.ts';

/** @param isUnattended Present if the call goes without an approval only as long as this holds. */
export function toolFunction(
  step: ActiveStep,
  use: ToolUse,
  isUnattended?: Proposal['isUnattended'],
): ModelFunction {
  const { name, description, input } = step.tool(use.tool);
  return {
    tool: { name: modelToolName(name), description, parameters: schemaWithoutFixed(input, use.fixed) },
    answer: (call) => useTool(step, use, call, isUnattended),
  };
}

async function useTool(
  step: ActiveStep,
  use: ToolUse,
  { key, args, seen }: FunctionCall,
  isUnattended: Proposal['isUnattended'],
): Promise<CallResult | Halt> {
  const tool = step.tool(use.tool);
  const fixed = await renderInput(step, tool, use.fixed, args);
  const [blank] = Object.entries(fixed.values).find(([, value]) => isEmpty(value)) ?? [];
  if (blank !== undefined)
    throw new StepFailure(
      phrase(
        `The fixed value "${blank}" of ${tool.name} is empty.`,
        `Der feste Wert „${blank}“ von ${tool.name} ist leer.`,
      ),
    );

  const chosen = withoutFixed(args, use.fixed);
  const checked = await step.compute('checkToolInput', tool.input, { ...chosen, ...fixed.values });
  if (!checked.ok) {
    // The model neither knows the fixed values nor can mend them.
    const ofFixed = checked.problems.filter(({ path }) =>
      Object.hasOwn(use.fixed, path.split(/[.[]/)[0] ?? ''),
    );
    if (ofFixed.length)
      throw new StepFailure(
        phrase(
          `A fixed value does not fit ${tool.name}: ${en(describeProblems(ofFixed))}.`,
          `Ein fester Wert passt nicht zu ${tool.name}: ${de(describeProblems(ofFixed))}.`,
        ),
      );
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
    isUnattended,
  };
  const repeats = (await isRepeatedWrite(step, proposal))
    ? phrase(
        `The model has already called ${tool.name} with these values. This would be a second write.`,
        `Das Modell hat ${tool.name} schon mit diesen Werten aufgerufen. Dies wäre ein zweiter Schreibzugriff.`,
      )
    : undefined;
  try {
    const called = await callTool(
      step,
      { ...proposal, repeats },
      { templates: use.fixed, allowExternal: use.allowExternal },
    );
    if (isHalt(called)) return called;
    if ('rejection' in called) return toldOfRejection(called.rejection);
    const made = await completeResult(step, proposal, called, ({ result }) => step.scope([], { result }));
    return isHalt(made) ? made : toldOfResult(made, tool.readOnly);
  } catch (error) {
    if (!(error instanceof CallRefused)) throw error;
    // The message quotes the service.
    const quoted = tool.external ? [tool.name] : [];
    return {
      ...mistake(error.phrase),
      content: `Error:\n${present(error.message, quoted)}`,
      origins: quoted,
    };
  }
}

export function toldOfRejection({ comment, expired }: Rejection): CallResult {
  const what = expired
    ? phrase('Nobody approved this call in time', 'Niemand hat diesen Aufruf rechtzeitig freigegeben')
    : phrase('A person rejected this call', 'Eine Person hat diesen Aufruf abgelehnt');
  const problem = phrase(
    `${en(what)}, so it was not made. Do not propose it again.${comment && ` Their comment: ${comment}`}`,
    `${de(what)}, daher wurde er nicht ausgeführt.${comment && ` Kommentar dazu: ${comment}`}`,
  );
  return { ...mistake(problem), isRejected: true };
}

function toldOfResult({ result, origins, approved, lost, nextPage }: MadeCall, isRead: boolean): CallResult {
  const edits = Object.keys(approved?.edits ?? {}).length > 0 && stringifyJson(approved?.edits);
  const notes = [
    edits && `The approver changed these values before the call was made: ${edits}`,
    approved?.comment && `The approver's comment: ${approved.comment}`,
    lost && en(lost),
    nextPage &&
      `The result is only one page. The address of the next page is:\n${present(nextPage, origins)}`,
  ].filter((note) => typeof note === 'string' && note !== '');
  return {
    content: [...notes, result === null ? 'Done. There is no result.' : present(result, origins)].join('\n'),
    origins,
    asProposed: !isRead && !edits,
  };
}
