import type { Json, JsonObject } from '../../schemas/json.ts';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import type { ToolAnswer } from '../../schemas/runs/answers.ts';
import { withoutPeriod } from '../../schemas/sentences.ts';
import type { ActiveStep } from '../active-step.ts';
import { serviceOf } from '../causes.ts';
import { extractionsOfInput } from '../evidence/inputs.ts';
import { CallRefused, StepFailure } from '../failures.ts';
import { mergeOrigins } from '../fields.ts';
import { record } from '../journal.ts';
import { isHalt, type Halt } from '../results.ts';
import { keepFieldsForUndo } from '../undo/fields.ts';
import { seekApproval, type Approved, type Proposal, type Rejection } from '../waits/approvals.ts';
import { guardAddresses } from './addresses/guard.ts';
import { guardDestinations } from './destinations.ts';
import { readOnce } from './reads.ts';
import { responseOf, resultOf, type ToolCall } from './tool-call.ts';
import type { Authorship } from './tool-input.ts';
import { writeOnce } from './write-once.ts';

export interface MadeCall {
  /** As it was sent, with the approver's edits. */
  input: JsonObject;
  /** The input before those edits. */
  proposed: JsonObject;
  result: Json;
  response?: JsonObject;
  /** Those of the input and those of the answer. */
  origins: string[];
  approved?: Approved;
  /** The result is one page of a list, and the next has this address. */
  nextPage?: string;
  /** Why there is no result, although the write was made. */
  lost?: Phrase;
  /** The service's own answer to a write is not to be had. Any result comes from a lookup or a person. */
  lacksAnswer?: boolean;
}

/** A call that has failed its step, as the journal keeps it. */
export interface FailedCall {
  tool: string;
  input: JsonObject;
  message: Phrase;
  isRefusal: boolean;
}

/** Actions and agents call tools through this alone. Throws `CallRefused` if the tool refuses. */
export async function callTool(
  step: ActiveStep,
  proposed: Proposal,
  authorship: Authorship,
): Promise<MadeCall | { rejection: Rejection } | Halt> {
  const proposal = guardDestinations(step, await guardAddresses(step, proposed, authorship), authorship);
  const verdict = await seekApproval(step, proposal, () =>
    extractionsOfInput(step, proposal.input, authorship.templates),
  );
  if (isHalt(verdict)) return verdict;
  const { approved, rejection } = verdict;
  if (rejection) return { rejection };
  const { key, tool } = proposal;
  const input = { ...proposal.input, ...approved?.edits };
  const origins = mergeOrigins(...Object.values(proposal.origins));
  const isUnattended = approved ? undefined : proposal.isUnattended;
  const call = { key, tool, input, origins, approval: approved?.id, isUnattended };
  await keepFieldsForUndo(step, call, approved);
  const answer = await send(step, call);
  if (isHalt(answer)) return answer;
  const lost =
    answer.lost &&
    phrase(
      `${tool.name} succeeded, but its answer was lost: ${withoutPeriod(en(answer.lost))}.`,
      `${tool.name} war erfolgreich, aber die Antwort ist verloren gegangen: ${withoutPeriod(de(answer.lost))}.`,
    );
  const result = resultOf(answer);
  const isBrokenJson = answer.isJson && result === answer.body;
  const lacksAnswer = !tool.readOnly && (answer.isSubstitute ?? (lost !== undefined || isBrokenJson));
  return {
    input,
    proposed: proposal.input,
    result,
    response: responseOf(answer.response, answer.isSubstitute ? result : undefined),
    origins: mergeOrigins(origins, answer.origins),
    approved,
    lost,
    lacksAnswer,
    nextPage: answer.nextPage,
  };
}

/** If the call stops the run, this names its service as the culprit. */
async function send(step: ActiveStep, call: ToolCall): Promise<ToolAnswer | Halt> {
  const service = serviceOf(call.tool.name);
  try {
    const answer = await (call.tool.readOnly ? readOnce(step, call) : writeOnce(step, call));
    const isInterrupted = isHalt(answer) && answer.type === 'wait' && answer.on === 'interruption';
    return isInterrupted ? { ...answer, culprit: { ...answer.culprit, service } } : answer;
  } catch (error) {
    if (!(error instanceof StepFailure)) throw error;
    error.culprit = { ...error.culprit, service };
    await recordFailure(step, call, error);
    throw error;
  }
}

/** No run reads this entry, so a retry calls again. It lets a rehearsal fail the same call in the same way. */
async function recordFailure(step: ActiveStep, { key, tool, input }: ToolCall, error: StepFailure) {
  const failed = { tool: tool.name, input, message: error.phrase, isRefusal: error instanceof CallRefused };
  await record<FailedCall>(step, 'failure', `${key}/failure${step.run.current.tries}`, failed);
}
