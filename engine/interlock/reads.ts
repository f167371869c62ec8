import { canonicalJson, type JsonObject } from '../../schemas/json.ts';
import type { ToolAnswer } from '../../schemas/runs/answers.ts';
import type { ActiveStep } from '../active-step.ts';
import { fingerprint } from '../fingerprint.ts';
import { confirmForPresentOwner } from '../handover/approvals.ts';
import { recall, record } from '../journal.ts';
import { isFault, type ToolFailure } from '../ports.ts';
import { isHalt, reload, type Halt } from '../results.ts';
import { refuseOrBackOff, type ToolCall } from './tool-call.ts';

export interface RecordedRead {
  tool: string;
  input: JsonObject;
  answer: ToolAnswer;
}

/** Sends a read without recording it. Connecting takes time, so it first makes sure that the run was not cancelled. */
export function read(step: ActiveStep, call: ToolCall): Promise<ToolAnswer | ToolFailure | Halt> {
  return step.ports.tools.connect(step, call, undefined, async (ready) =>
    (await step.isStillWanted()) ? ready.send() : reload,
  );
}

/** A read may be sent twice, but the run only ever sees the one answer that is in the journal. */
export async function readOnce(step: ActiveStep, call: ToolCall): Promise<ToolAnswer | Halt> {
  const { tool, input } = call;
  // A second key is needed if the entry was made for other values, by steps that a restored backup does not have.
  for (const key of [`${call.key}/read`, `${call.key}/read-${fingerprint(input)}`]) {
    let recorded = await recall<RecordedRead>(step, key);
    if (!recorded) {
      const answer = (await confirmForPresentOwner(step, call)) ?? (await read(step, call));
      if (isHalt(answer)) return answer;
      if (isFault(answer)) return refuseOrBackOff(step, call, answer);
      recorded = await record(step, 'read', key, { tool: tool.name, titles: tool.titles, input, answer });
    }
    if (canonicalJson(recorded.input) === canonicalJson(input)) return recorded.answer;
  }
  throw new Error(`The read ${call.key} is recorded with other values.`);
}
