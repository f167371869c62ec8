import type { Json, JsonObject } from '../../schemas/json.ts';
import type { ActiveStep } from '../runs/active-step.ts';
import { mergeOrigins } from '../runs/fields.ts';
import type { WorkerServices } from '../services.ts';
import { seekApproval, type Approved, type Proposal, type Rejection } from './approvals.ts';
import { noteFailure } from './failures.ts';
import { writeOnce } from './interlock.ts';
import { readOnce } from './reads.ts';
import { resultOf, type ToolCall } from './tool-call.ts';

export interface MadeCall {
  /** As it was sent, with the approver's edits. */
  input: JsonObject;
  result: Json;
  /** Those of the input and those of the answer. */
  origins: string[];
  approved?: Approved;
  /** Why there is no result, although the write was made. */
  lost?: string;
  /** The service's own answer to a write is not to be had. Any result comes from a lookup or a person. */
  lacksAnswer?: boolean;
}

/** Actions and agents call tools through this alone. Throws `CallRefused` if the tool refuses. */
export async function callTool(
  services: WorkerServices,
  step: ActiveStep,
  proposal: Proposal,
): Promise<MadeCall | { rejection: Rejection }> {
  const { approved, rejection } = await seekApproval(step, proposal);
  if (rejection) return { rejection };
  const { key, tool } = proposal;
  const input = { ...proposal.input, ...approved?.edits };
  const origins = mergeOrigins(...Object.values(proposal.origins));
  const call = {
    key,
    tool,
    input,
    origins,
    approval: approved?.id,
    byAutoMode: !approved && proposal.byAutoMode,
  };
  const answer = step.standIn ? step.standIn.answer(call) : await send(services, step, call);
  const lost =
    answer.lost && `${tool.name} succeeded, but its answer was lost: ${answer.lost.replace(/\.$/, '')}.`;
  const result = resultOf(answer);
  const isBrokenJson = answer.isJson && result === answer.body;
  const lacksAnswer = !tool.readOnly && (answer.isSubstitute ?? (lost !== undefined || isBrokenJson));
  return {
    input,
    result,
    origins: mergeOrigins(origins, answer.origins),
    approved,
    lost,
    lacksAnswer,
  };
}

async function send(services: WorkerServices, step: ActiveStep, call: ToolCall) {
  try {
    return await (call.tool.readOnly ? readOnce : writeOnce)(services, step, call);
  } catch (error) {
    await noteFailure(step, call, error);
    throw error;
  }
}
