import type { ApprovalPolicy } from '../../schemas/definitions/steps.ts';
import type { ToolAnswer } from '../../schemas/runs/answers.ts';
import type { Outcome } from '../../schemas/runs/waits.ts';
import type { RunRecord } from '../../store/runs/runs.ts';
import type { ChildEnd } from '../../store/runs/tree.ts';
import type { Proposal } from '../calls/approvals.ts';
import type { ToolCall } from '../calls/tool-call.ts';
import type { NewRun } from '../runs/new-run.ts';

/** What a rehearsed step meets in place of people, tools and other runs. */
export interface StandIn {
  /** The id of the rehearsal, whose budget pays for the models. */
  rehearsal: string;
  /** @param sameCall Equal for proposals that nobody is asked about twice. */
  decide(proposal: Proposal, policy: ApprovalPolicy, sameCall: string): Outcome;
  answer(call: ToolCall): ToolAnswer;
  /** The tools with which the step has written so far. */
  writtenTools(): string[];
  /** Gives the child once it has ended. */
  runChild(child: NewRun): Promise<RunRecord>;
  childEnds(): ChildEnd[];
}
