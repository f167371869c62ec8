import { markAncestorsRunning } from '../../engine/children/ancestors.ts';
import { commit } from '../../engine/commit.ts';
import { rootOf } from '../../engine/run-state.ts';
import { stopDescendants, stopRun } from '../../engine/stopping.ts';
import { limits } from '../../schemas/limits.ts';
import type { ResumeRequest } from '../../schemas/runs/requests.ts';
import { hasEnded } from '../../schemas/runs/run.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { findNewestReply } from '../../store/chat/replies.ts';
import { storedRuns } from '../../store/runs/run-store.ts';
import { findRun, type RunRecord } from '../../store/runs/runs.ts';
import { findWaitingBelow } from '../../store/runs/tree.ts';
import { invalid, notFound, Refusal } from '../errors.ts';
import type { ApiServices } from '../services.ts';
import { handleOf, maySeeRun, requireRunOwner } from '../workspaces/access.ts';
import { checkDecisionSize } from './decisions.ts';
import { inBackground } from './in-background.ts';
import { demandOf, meets, misfitOf, outcomeOf } from './resumption.ts';
import { settleAs } from './settling.ts';
import { findUnsettledWrite } from './unsettled.ts';

export async function ownRun(member: Member, id: string): Promise<RunRecord> {
  const run = await findRun(id);
  if (!run || !maySeeRun(member, run)) throw notFound(`run "${id}"`);
  requireRunOwner(member, run);
  return run;
}

/** The run if it is interrupted itself, or else those below it that wait for a person. */
function interruptedIn(run: RunRecord): Promise<RunRecord[]> {
  if (run.waiting?.type === 'interruption') return Promise.resolve([run]);
  return findWaitingBelow(run._id, 'interrupted', limits.itemsPerTree);
}

/** Once this returns, every claim of the run and of those below it fails, so no new write begins. */
export async function cancelRun(
  services: ApiServices,
  member: Member,
  id: string,
  { onlyInterrupted = false } = {},
): Promise<void> {
  const run = await ownRun(member, id);
  if (run.status === 'failed' && !run.parent && (await findUnsettledWrite(run))) {
    // This is how its owner gives up a doubt that no retry can settle, so that the run can be deleted.
    if (!(await commit(storedRuns, run, { type: 'discarded' })))
      return cancelRun(services, member, id, { onlyInterrupted });
  } else if (run.status !== 'cancelled') {
    if (hasEnded(run.status))
      throw new Refusal('conflict', `The run has already ended as ${run.status}.`).coded('run_has_moved');
    if (onlyInterrupted && run.status !== 'interrupted') {
      throw new Refusal(
        'conflict',
        `Only an interrupted run can be discarded, and this one is ${run.status}.`,
      ).coded('run_has_moved');
    }
    // Those above could only guess what became of the write, and might make it again.
    if (run.parent && (await interruptedIn(run)).some(({ waiting }) => waiting?.write)) {
      return cancelRun(services, member, rootOf(run));
    }
    if (!(await stopRun(storedRuns, run))) return cancelRun(services, member, id, { onlyInterrupted });
    await markAncestorsRunning(storedRuns, run);
  }
  await stopDescendants(storedRuns, { _id: id, status: 'cancelled' });
  const { executions, log } = services;
  inBackground(log, id, executions.cancel(id));
  const waiter = run.parent?.run ?? run.awaitedBy;
  if (waiter) inBackground(log, id, executions.wake(waiter));
}

export async function retryRun({ executions, log }: ApiServices, member: Member, id: string): Promise<void> {
  const run = await ownRun(member, id);
  if (run.status !== 'failed') {
    throw new Refusal('conflict', `Only a failed run can be retried, and this one is ${run.status}.`).coded(
      'run_has_moved',
    );
  }
  if (run.parent) {
    const remedy = `If ${rootOf(run)} has failed, retry that. If it went on, a new run of "${run.workflow}" would repeat what this one has written.`;
    throw new Refusal('conflict', `A child run is retried by its parent. ${remedy}`);
  }
  if (run.chat && (await findNewestReply(run.chat.conversation))?._id !== id)
    throw new Refusal('conflict', 'Its conversation has gone on. Only the newest reply can be retried.');
  const retried = await commit(storedRuns, run, { type: 'retried' });
  if (!retried) throw new Refusal('conflict', 'The run has just been retried or deleted.');
  inBackground(log, id, executions.start(retried));
}

/** For a parent, resumes the runs below it. A verdict is on one write, so it needs exactly one. */
export async function resumeRun(
  { executions, log }: ApiServices,
  member: Member,
  id: string,
  request: ResumeRequest,
) {
  const run = await ownRun(member, id);
  const interrupted = hasEnded(run.status) ? [] : await interruptedIn(run);
  if (interrupted.length === 0) {
    throw new Refusal(
      'conflict',
      `Only an interrupted run can be resumed, and this one is ${run.status}.`,
    ).coded('run_has_moved');
  }
  if (request.interruption !== undefined && run.waiting?.id !== request.interruption)
    throw new Refusal(
      'conflict',
      'That interruption is over, and the run has stopped for another. Look at it again.',
    ).coded('run_has_moved');
  const demands = await Promise.all(interrupted.map(demandOf));
  const fitting = interrupted.filter((_, index) => meets(request, demands[index]));
  if (fitting.length === 0) throw invalid([misfitOf(request, demands)]);
  if (fitting.length > 1 && (request.outcome !== undefined || request.result !== undefined)) {
    const remedy = 'Resume each of these runs by its own id; the inbox lists them.';
    const lack = 'have a write in doubt, or need the result of one';
    throw new Refusal('conflict', `${fitting.length} runs below this one ${lack}. ${remedy}`);
  }
  checkDecisionSize(request.result, 'result');
  const outcome = outcomeOf(handleOf(member), request);
  let hasResumed = false;
  for (const target of fitting) {
    // No second try: the verdict was given on this interruption, and must not fall on a later one.
    if (!target.waiting || !(await settleAs(member, target, target.waiting, outcome))) continue;
    hasResumed = true;
    inBackground(log, target._id, executions.wake(target._id, target.waiting));
  }
  if (!hasResumed) throw new Refusal('conflict', 'The run has just gone on or ended.').coded('run_has_moved');
}
