import type { FailedCall } from '../../engine/interlock/call-tool.ts';
import { responseOf, resultOf } from '../../engine/interlock/tool-call.ts';
import type { WaitRecord, WriteRecord } from '../../engine/records.ts';
import type { Plan } from '../../schemas/definitions/plan.ts';
import type { ApprovalPolicy, Step } from '../../schemas/definitions/steps.ts';
import { own, type JsonObject } from '../../schemas/json.ts';
import { en } from '../../schemas/phrase.ts';
import type { RecordedCall } from '../../schemas/rehearsals/recording.ts';
import type { ToolAnswer } from '../../schemas/runs/answers.ts';
import type { Archive } from './archive.ts';
import { unlessEmpty, type Entries } from './model-work.ts';
import { toolUsesOf } from './step-outline.ts';

/** All that one run has stored, by journal key. */
export interface Traces {
  archive: Archive;
  plan: Plan;
  entries: Entries;
  writes: Map<string, WriteRecord>;
  waits: Map<string, WaitRecord>;
}

/** A policy, with the number that its `count` has given for one call. */
export type Terms = Omit<ApprovalPolicy, 'count'> & { count?: number };

/** The parts of a policy on which a recorded decision depends. */
export function termsOf({ approvers, count, exclude, editable, escalate, timeoutSeconds }: Terms) {
  return { approvers, count, exclude, editable, escalate, timeoutSeconds };
}

/** What reached the tool, or would if it were approved as proposed. Undefined if it was turned down. */
export function sentBy({ input, approval }: RecordedCall): JsonObject | undefined {
  const decision = approval?.decision;
  if (!decision) return input;
  return decision.status === 'approved' ? { ...input, ...decision.edits } : undefined;
}

export function policyOf(step: Step | undefined, tool: string): ApprovalPolicy | undefined {
  const approval = toolUsesOf(step).find((use) => use.tool === tool)?.approval;
  return typeof approval === 'object' ? approval : undefined;
}

function answered(answer: ToolAnswer) {
  const { origins, nextPage, lost } = answer;
  const result = resultOf(answer);
  const response = responseOf(answer.response, answer.isSubstitute ? result : undefined);
  return { result, response, origins: unlessEmpty(origins), nextPage, lost: lost && en(lost) };
}

/** The call under this journal key, if there was one. Of a retried step, its last try counts. */
export async function recordedCall(
  traces: Traces,
  step: Step | undefined,
  key: string,
  tries: number,
): Promise<RecordedCall | undefined> {
  const { values } = traces.archive;
  const made = await madeCall(traces, key, tries);
  const wait = traces.waits.get(`${key}/approval`);
  const request = wait && (await values.load(wait.request));
  const asked = request?.type === 'approval' ? request : undefined;
  const { tool, input } = asked ?? made ?? {};
  if (tool === undefined || !input) return undefined;
  const approval = asked && {
    ...termsOf({ ...policyOf(step, tool), count: asked.count }),
    decision: wait?.outcome && (await values.load(wait.outcome)),
  };
  const write = own(traces.plan.tools, tool)?.readOnly ? undefined : true;
  return { tool, write, input, approval, ...made?.end };
}

async function madeCall({ archive: { values }, entries, writes }: Traces, key: string, tries: number) {
  const read = entries.get(`${key}/read`) as
    | { tool: string; input: JsonObject; answer: ToolAnswer }
    | undefined;
  if (read) return { tool: read.tool, input: read.input, end: answered(read.answer) };
  const write = writes.get(key);
  const sent = write && { tool: write.tool, input: await values.load(write.input) };
  if (sent && write.end?.state === 'done')
    return { ...sent, end: answered(await values.load(write.end.answer)) };
  for (let attempt = tries; attempt > 0; attempt--) {
    const failed = entries.get(`${key}/failure${attempt}`) as FailedCall | undefined;
    if (!failed) continue;
    const { tool, input, message, isRefusal } = failed;
    return { tool, input, end: { failure: { message: en(message), isRefusal } } };
  }
  return sent && { ...sent, end: {} };
}
