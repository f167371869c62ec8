import { cancel, lookUpAgain, resume, retry, type Objection } from '../../engine/control.ts';
import type { ControlPorts } from '../../engine/ports.ts';
import { outcomeOf } from '../../engine/waits/resumption.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { ResumeRequest } from '../../schemas/runs/requests.ts';
import type { AuditAction } from '../../schemas/workspaces/audit-actions.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { findNewestReply } from '../../store/chat/replies.ts';
import { findVisibleRun } from '../../store/runs/branches.ts';
import { storedRuns } from '../../store/runs/run-store.ts';
import type { RunRecord } from '../../store/runs/runs.ts';
import { mayOperateRun } from '../../store/runs/scope.ts';
import { invalid, notFound, Refusal } from '../errors.ts';
import type { ApiServices } from '../services.ts';
import { handleOf, requireRunOwner } from '../workspaces/access.ts';
import { audited } from '../workspaces/audit.ts';
import { ifVisibleTo, runScopeAt } from '../workspaces/run-access.ts';
import { checkDecisionSize } from './approval-edits.ts';
import { findLackOfCredit } from './credit-stops.ts';
import { inBackground } from './in-background.ts';
import { settleAs } from './settling.ts';

// Checks who may cancel, retry or resume a run. engine/control.ts does the rest.

async function seenRun(member: Member, id: string): Promise<RunRecord> {
  const run = await ifVisibleTo(member, await findVisibleRun(id));
  if (!run) throw notFound(phrase(`run "${id}"`, `Der Lauf „${id}“`));
  return run;
}

/** For what an operator may not do, such as deleting the run. */
export async function ownRun(member: Member, id: string): Promise<RunRecord> {
  const run = await seenRun(member, id);
  requireRunOwner(member, run);
  return run;
}

/** A run that the member may retry, resume, cancel, move and undo. */
export async function operatedRun(member: Member, id: string): Promise<RunRecord> {
  const run = await seenRun(member, id);
  if (!mayOperateRun(await runScopeAt(member, run), run))
    throw new Refusal(
      'forbidden',
      phrase(
        "Only the run's owner, or an operator of its installation, can do this.",
        'Das kann nur die Person, der dieser Lauf gehört oder die seine Installation betreut.',
      ),
    ).coded('not_operator');
  return run;
}

/** Does it, or throws why not. What a member does to a run that is not their own goes into the audit log. */
async function operate(
  member: Member,
  { _id: subject, workflow, version, number, owner }: RunRecord,
  action: AuditAction,
  change: () => Promise<Objection | undefined>,
): Promise<void> {
  const changeOrRefuse = async () => {
    const objection = await change();
    if (objection) throw refusalOf(objection, subject);
  };
  if (owner === member.id) return changeOrRefuse();
  return audited(member, { action, subject, details: { workflow, version, number, owner } }, changeOrRefuse);
}

export async function cancelRun(
  services: ApiServices,
  member: Member,
  id: string,
  options?: { onlyStopped: boolean },
): Promise<void> {
  const run = await operatedRun(member, id);
  const change = () => cancel(portsOf(services), run, { ...options, by: handleOf(member) });
  // Cancelling it once more changes nothing, and so is not logged.
  if (run.status === 'cancelled') await change();
  else await operate(member, run, options?.onlyStopped ? 'run.discarded' : 'run.cancelled', change);
}

export async function retryRun(
  services: ApiServices,
  member: Member,
  id: string,
  options?: { inTurn: boolean },
): Promise<void> {
  const run = await operatedRun(member, id);
  const isFailedReply = run.status === 'failed' && !run.parent;
  if (isFailedReply && run.chat && (await findNewestReply(run.chat.conversation))?._id !== id)
    throw new Refusal(
      'conflict',
      phrase(
        'Its conversation has gone on. Only the newest reply can be retried.',
        'Die Unterhaltung ist weitergegangen. Nur die neueste Antwort lässt sich wiederholen.',
      ),
    );
  await operate(member, run, 'run.retried', async () => {
    const objection = await retry(portsOf(services), run, options);
    if (objection && run.parent && run.status === 'failed')
      throw refusalOf(objection, id).coded('retried_by_parent');
    return objection;
  });
}

export async function lookUpWrites(services: ApiServices, member: Member, id: string): Promise<void> {
  const run = await operatedRun(member, id);
  await operate(member, run, 'run.looked_up', () => lookUpAgain(portsOf(services), run, handleOf(member)));
}

export async function resumeRun(
  services: ApiServices,
  member: Member,
  id: string,
  request: ResumeRequest,
): Promise<void> {
  const run = await operatedRun(member, id);
  const outcome = outcomeOf(handleOf(member), request);
  const lacks: Refusal[] = [];
  const objection = await resume(portsOf(services), run, request, async (target, waiting) => {
    checkDecisionSize(request.result, 'result');
    const lack = await findLackOfCredit(services, target);
    if (lack) lacks.push(lack);
    return !lack && settleAs(member, target, waiting, outcome);
  });
  if (objection) throw lacks[0] ?? refusalOf(objection, id);
}

export function portsOf({ executions, log }: ApiServices): ControlPorts {
  return { ...storedRuns, tell: (run, call) => inBackground(log, run, call(executions)) };
}

export function refusalOf(objection: Objection, id: string): Refusal {
  switch (objection.type) {
    case 'moved':
      return new Refusal('conflict', objection.message).coded('run_has_moved');
    case 'conflict':
      return new Refusal('conflict', objection.message);
    case 'in_doubt':
      return new Refusal('conflict', objection.message).coded('write_in_doubt');
    case 'no_lookup':
      return new Refusal('conflict', objection.message).coded('no_lookup');
    case 'invalid':
      return invalid([objection.problem]);
    case 'deleted':
      return notFound(phrase(`run "${id}"`, `Der Lauf „${id}“`));
  }
}
