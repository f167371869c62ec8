import { AnswerSignal, ApprovalSignal, type ReceivedSignal } from '../../schemas/runs/signals.ts';
import { findRun } from '../../store/runs/runs.ts';
import { findMember } from '../../store/workspaces/members.ts';
import { parseOrRefuse, Refusal } from '../errors.ts';
import { answerQuestion, decideApproval } from './decisions.ts';

/** Settles a wait from a signal sent straight to Temporal. Throws a `Refusal` where the API would. */
export async function settleSignal(runId: string, { name, payload }: ReceivedSignal): Promise<void> {
  const run = await findRun(runId);
  if (run?.waiting?.id !== payload.id || name === 'resume') return;
  const signal = parseOrRefuse(name === 'approval' ? ApprovalSignal : AnswerSignal, payload);
  const member = await findMember(run.workspace, signal.by);
  if (!member) throw new Refusal('forbidden', '"by" is no member of the workspace.');
  await ('decision' in signal
    ? decideApproval(member, signal.id, signal)
    : answerQuestion(member, signal.id, signal));
}
