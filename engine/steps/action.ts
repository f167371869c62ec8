import { ValueError } from '../../compiler/errors.ts';
import { tracedBy, traceThrough } from '../../compiler/evidence/trace.ts';
import { namesUsedBy } from '../../compiler/templates/references.ts';
import { markIfUnverified } from '../../schemas/accounts/unverified.ts';
import type { ActionStep } from '../../schemas/definitions/steps.ts';
import type { Json } from '../../schemas/json.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import type { Fields } from '../../schemas/runs/fields.ts';
import { afterEdit } from '../../schemas/runs/leaves.ts';
import { makesFile } from '../../schemas/written-files.ts';
import type { ActiveStep } from '../active-step.ts';
import { traceOf } from '../evidence/inputs.ts';
import { fileReadBy, invoiceReadBy } from '../evidence/sources.ts';
import { StepFailure } from '../failures.ts';
import { mergeOrigins, originsOfFields, unfilledOnSideExit } from '../fields.ts';
import { callTool, type MadeCall } from '../interlock/call-tool.ts';
import { completeResult } from '../interlock/missing-result.ts';
import { checkedInput, renderInput } from '../interlock/tool-input.ts';
import { isHalt, type Done, type End, type StepResult } from '../results.ts';
import { approvalInTemplates, type Rejection } from '../waits/approvals.ts';

export async function runAction(step: ActiveStep): Promise<StepResult> {
  const action = step.as('action');
  const tool = step.tool(action.tool);
  const { values, origins } = await renderInput(step, tool, action.input);
  const proposal = {
    key: `${step.key}/call`,
    tool,
    input: await checkedInput(step, tool, values),
    origins,
    fixed: [],
    approval: action.approval,
  };
  const called = await callTool(step, proposal, {
    templates: action.input,
    allowExternal: action.allowExternal,
  });
  if (isHalt(called)) return called;
  if ('rejection' in called) return followRejection(step, action, called.rejection);
  const made = await completeResult(step, proposal, called, (each) => scopeOfFills(step, action, each));
  if (isHalt(made)) return made;
  const fills = await fillsOf(step, action, made, mergeOrigins(...Object.values(origins)));
  return { type: 'done', next: action.next, fills, result: { value: made.result, origins: made.origins } };
}

function scopeOfFills(step: ActiveStep, { fills }: ActionStep, made: MadeCall) {
  const { input, result, response = {}, approved } = made;
  return step.scope(namesUsedBy(fills), { input, result, response, approval: approvalInTemplates(approved) });
}

async function fillsOf(step: ActiveStep, action: ActionStep, made: MadeCall, inputOrigins: string[]) {
  const { lost } = made;
  const scope = await scopeOfFills(step, action, made);
  const fill = async (template: Json) => {
    try {
      return await step.compute('renderFill', template, scope);
    } catch (error) {
      if (!(error instanceof ValueError) || step.tool(action.tool).readOnly) throw error;
      // Taken for a failed write, it would be made again: by a person, or by a loop that misses its other fills.
      const message = phrase(
        `${action.tool} succeeded and must not be repeated, but its answer cannot be used: ${en(error.phrase)}`,
        `${action.tool} war erfolgreich und darf nicht wiederholt werden, aber die Antwort lässt sich nicht verwenden: ${de(error.phrase)}`,
      );
      if (action.onFailure === 'continue') return { noValue: message };
      throw new StepFailure(message);
    }
  };
  const sources = { ...scope.fields, ...(await inputAndResultOf(step, action, made)) };
  const fills: Fields = {};
  for (const [name, template] of Object.entries(action.fills)) {
    const used = namesUsedBy(template);
    // A field named `response` hides that of the call.
    const usesResponse = used.includes('response') && scope.extra?.response !== undefined;
    const usesLost = used.includes('result') || (usesResponse && !made.response);
    const filled = lost && usesLost ? { noValue: lost } : await fill(template);
    const origins = mergeOrigins(
      originsOfFields(step.run, used),
      used.includes('input') ? inputOrigins : [],
      used.includes('result') || usesResponse ? made.origins : [],
    );
    fills[name] =
      'value' in filled ? { ...filled, origins, ...traceThrough(template, filled.value, sources) } : filled;
  }
  return fills;
}

/** What the fills know as `input` and `result`, with the traces that lead from there back to files. */
async function inputAndResultOf(step: ActiveStep, action: ActionStep, made: MadeCall): Promise<Fields> {
  const { trace } = await traceOf(step, action.input, made.proposed);
  const extractions = afterEdit(made.proposed, made.input, trace?.extractions);
  // A file that is made of extracted values keeps their flags, so that whoever approves sending it sees them.
  const ofFile = makesFile(step.tool(action.tool))
    ? extractions.map((each) => ({ ...each, path: ['id'], derived: true as const }))
    : [];
  const readFrom = [
    ...fileReadBy(action.tool, made.input),
    ...invoiceReadBy(action.tool, made.input, made.result),
  ];
  return {
    input: { value: made.input, origins: [], ...tracedBy(extractions, trace?.readFrom) },
    result: { value: made.result, origins: [], ...tracedBy(ofFile, readFrom) },
  };
}

function followRejection(
  step: ActiveStep,
  { approval, fills }: ActionStep,
  rejection: Rejection,
): Done | End {
  const { by, unverified, comment, expired } = rejection;
  const reason = expired
    ? phrase('The approval expired.', 'Die Freigabe ist abgelaufen.')
    : phrase(
        `Rejected by ${markIfUnverified(String(by), unverified)}${comment ? `: ${comment}` : '.'}`,
        `Abgelehnt von ${markIfUnverified(String(by), unverified, 'de')}${comment ? `: ${comment}` : '.'}`,
      );
  const next = typeof approval === 'object' ? approval.onReject : undefined;
  if (next === undefined) return { type: 'end', status: 'rejected', reason };
  return {
    type: 'done',
    next,
    status: 'rejected',
    fills: {
      ...unfilledOnSideExit(step.run, Object.keys(fills), reason),
      rejection: { value: { by, comment, expired }, origins: [] },
    },
  };
}
