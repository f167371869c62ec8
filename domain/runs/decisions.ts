import type { WaitRecord } from '../../engine/records.ts';
import { visibleIdOf } from '../../engine/run-state.ts';
import { publicIdOf, type OpenWait } from '../../engine/waits/addressees.ts';
import type { EditPorts } from '../../engine/waits/edits.ts';
import {
  approve,
  decideAlone,
  requestOf,
  storeTurnout,
  type Turnout,
  type Voter,
} from '../../engine/waits/voting.ts';
import { markIfUnverified } from '../../schemas/accounts/unverified.ts';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import type { BulkResult } from '../../schemas/runs/bulk.ts';
import type { BulkDecisionRequest, DecisionRequest } from '../../schemas/runs/requests.ts';
import type { Answered, ApprovalRequest, Settled } from '../../schemas/runs/waits.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { statusNames } from '../../schemas/runs/status-names.ts';
import { storedRuns } from '../../store/runs/run-store.ts';
import type { RunRecord } from '../../store/runs/runs.ts';
import { loadValue } from '../../store/runs/values.ts';
import { findWait } from '../../store/runs/waits.ts';
import { compute } from '../computation/compute.ts';
import { invalid, Refusal } from '../errors.ts';
import type { ApiServices } from '../services.ts';
import { handleOf } from '../workspaces/access.ts';
import { checkedChanges } from './approval-edits.ts';
import { actOnEach } from './each-id.ts';
import { inBackground } from './in-background.ts';
import {
  ifOpen,
  latestVersionOf,
  mayDecide,
  notYours,
  waitFor,
  type SeatedWait,
  waitNames,
} from './wait-access.ts';
import { auditedAs, eventsOfDecision } from './wait-audit.ts';

/** `waiter` is the run that has to be woken. For a wait in a branch, it is not the run that users see. */
export type Decided = Settled & { waiter: string };

const editPorts: EditPorts = {
  ...storedRuns,
  worker: { compute: ({ workspace }, name, args) => compute(workspace, name, ...args) },
};

const voterOf = (member: Member): Voter => ({
  id: member.id,
  by: handleOf(member),
  unverified: member.unverified,
});

/** One member's vote. It ends the approval if it is a rejection, or the last approval that was missing. */
export function decideApproval(member: Member, id: string, request: DecisionRequest): Promise<Decided> {
  const voter = voterOf(member);
  const comment = request.comment?.trim() ?? '';
  return decide(member, 'approval', id, async (open) => {
    if (request.decision === 'reject')
      return decideAlone(open, voter, { status: 'rejected', by: voter.by, comment });
    const shown = (await requestOf(storedRuns.store.values, open.wait, open.seating)) as ApprovalRequest;
    const changes = await checkedChanges(open.run, shown, request.input ?? {});
    const turnout = await approve(editPorts, open, voter, { comment, changes });
    if ('problems' in turnout) throw invalid(turnout.problems).coded('edit_not_allowed');
    return turnout;
  });
}

/** The member's vote on each of these approvals. An edit gives an approval a new id, so an id stands for its values. */
export function decideApprovals(
  services: ApiServices,
  member: Member,
  { ids, ...decision }: BulkDecisionRequest,
): Promise<BulkResult> {
  return actOnEach(ids, async (id) =>
    deliver(services, 'approval', await decideApproval(member, id, decision)),
  );
}

/** Ends a question that the member may answer. `answerFor` is asked anew if the run changes meanwhile. */
export function decideQuestion(
  member: Member,
  id: string,
  answerFor: (run: RunRecord, wait: WaitRecord) => Promise<Answered>,
): Promise<Decided> {
  return decide(member, 'question', id, async (open) =>
    decideAlone(open, voterOf(member), await answerFor(open.run, open.wait)),
  );
}

/** Signals a decision that came through the API. After an edit, the execution learns the new id in this way. */
export function deliver(
  { executions, log }: ApiServices,
  type: 'approval' | 'question',
  { waiter, ...settled }: Decided,
): Settled {
  inBackground(log, settled.run, executions.wake(waiter, { id: settled.id, type }));
  return settled;
}

async function decide(
  member: Member,
  type: 'approval' | 'question',
  id: string,
  turnoutOf: (open: SeatedWait & OpenWait) => Promise<Turnout>,
): Promise<Decided> {
  for (;;) {
    const open = await requireOpen(await waitFor(member, id, { type }));
    if (!mayDecide(member, open)) throw notYours(member, open);
    const turnout = await turnoutOf(open);
    const events = await eventsOfDecision(member, open, turnout);
    if (await auditedAs(member, open, events, () => storeTurnout(storedRuns, open, turnout)))
      return { id, run: visibleIdOf(open.run), ...standingAfter(open, turnout), waiter: open.run._id };
  }
}

function standingAfter(
  { wait, version }: SeatedWait,
  { seating, outcome }: Turnout,
): Omit<Settled, 'id' | 'run'> {
  if (outcome) return { status: outcome.status };
  const latest = latestVersionOf(seating);
  return {
    status: 'pending',
    missing: seating.count - seating.votes.length,
    replacedBy: latest > version ? publicIdOf({ id: wait._id, version: latest }) : undefined,
  };
}

export async function requireOpen(found: SeatedWait): Promise<SeatedWait & OpenWait> {
  const open = ifOpen(found);
  if (open) return open;
  const { type } = found.wait;
  const cause = await whyClosed(found);
  const message = phrase(
    `This ${en(waitNames[type])} is no longer open: ${en(cause)}.`,
    `Diese ${de(waitNames[type])} ist nicht mehr offen: ${de(cause)}. Ihre Eingabe wurde nicht übernommen.`,
  );
  throw new Refusal('conflict', message).coded('no_longer_open');
}

/** A decision is stored on the run until its step has acted on it, and from then on in the wait's record. */
export async function storedOutcomeOf(run: RunRecord, id: string): Promise<WaitRecord['outcome']> {
  return run.decided?.id === id ? run.decided.outcome : (await findWait(id))?.outcome;
}

const expired = phrase('it has expired', 'Sie ist abgelaufen');

const endings = {
  approved: phrase('approved', 'erteilt'),
  rejected: phrase('rejected', 'abgelehnt'),
  answered: phrase('answered', 'beantwortet'),
  done: phrase('done', 'geklärt'),
  not_done: phrase('not_done', 'geklärt'),
  resumed: phrase('resumed', 'beendet'),
};

async function whyClosed({ run, wait: { _id: id }, seating, version }: SeatedWait): Promise<Phrase> {
  const latest = latestVersionOf(seating);
  if (version < latest)
    return phrase(
      `its values were edited, which has made the approval ${publicIdOf({ id, version: latest })}`,
      `Die Werte wurden geändert, und daraus ist eine neue Freigabe entstanden (${publicIdOf({ id, version: latest })})`,
    );
  const stored = await storedOutcomeOf(run, id);
  if (!stored)
    return run.waiting?.id === id
      ? expired
      : phrase(
          `the run is ${en(statusNames[run.status])}`,
          `Der Lauf hat den Status ${de(statusNames[run.status])}`,
        );
  const outcome = await loadValue(stored);
  if (outcome.status === 'expired') return expired;
  const { status, by, unverified } = outcome;
  return phrase(
    `it was ${en(endings[status])} by ${markIfUnverified(String(by), unverified)}`,
    `Sie wurde von ${markIfUnverified(String(by), unverified, 'de')} ${de(endings[status])}`,
  );
}
