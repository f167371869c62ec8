import type { ApprovalPolicy } from '../../schemas/definitions/steps.ts';
import type { JsonObject } from '../../schemas/json.ts';
import type { ToolAnswer } from '../../schemas/runs/answers.ts';
import type { Outcome } from '../../schemas/runs/waits.ts';
import type { RunRecord } from '../../store/runs/runs.ts';
import type { ChildEnd } from '../../store/runs/tree.ts';
import type { Approvable } from '../calls/approvals.ts';
import type { ToolCall } from '../calls/tool-call.ts';
import type { EarlierCall } from '../children/earlier-calls.ts';
import type { NewRun } from '../runs/new-run.ts';

/** What a rehearsed step meets in place of people, tools and other runs. */
export interface StandIn {
  /** The id of the rehearsal, whose budget pays for the models. */
  rehearsal: string;
  /** @param sameCall Equal for proposals that nobody is asked about twice. */
  decide(proposal: Approvable, policy: ApprovalPolicy, sameCall: string): Outcome;
  answer(call: ToolCall): ToolAnswer;
  /** The tools with which the step has written so far. */
  writtenTools(): string[];
  /** What the step has sent to this tool so far, without a failure. */
  inputsWrittenWith(tool: string): JsonObject[];
  /** Gives the child once it has ended. */
  runChild(child: NewRun): Promise<RunRecord>;
  childEnds(): ChildEnd[];
  earlierCalls(): EarlierCall[];
}
