import { canonicalJson, own, type JsonObject } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { Problem } from '../../schemas/problems.ts';
import { afterEdit } from '../../schemas/runs/leaves.ts';
import type { ApprovalRequest, Outcome, VoteView, WaitRequest } from '../../schemas/runs/waits.ts';
import { commit } from '../commit.ts';
import { fingerprint } from '../fingerprint.ts';
import type { StatePorts } from '../ports.ts';
import { holderOf, type WaitRecord } from '../records.ts';
import type { Values } from '../run-store.ts';
import { addressed, toBeTold, toldSoFar, type OpenWait } from './addressees.ts';
import { weighEdit, type EditPorts } from './edits.ts';
import {
  escalated,
  isCarried,
  placeOf,
  reseated,
  whoMayDecide,
  withReaders,
  withVote,
  type Seating,
} from './seats.ts';
import { settle } from './waits.ts';

// What people do to an open approval or question. The caller works out a `Turnout`, writes the audit log, and stores it.

/** A wait after a vote, a reassignment or an escalation. */
export interface Turnout {
  seating: Seating;
  /** Present if the wait ends with this. */
  outcome?: Outcome;
}

export interface Voter {
  id: string;
  /** Their email, or the id of a service account. */
  by: string;
  unverified?: true;
}

/** The request with the values and the title of one of its versions, by default the latest. */
export async function requestOf(
  values: Values,
  wait: WaitRecord,
  { edits = [] }: Seating,
  version = edits.length + 1,
): Promise<WaitRequest> {
  const request = await values.load(wait.request);
  const stored = edits[version - 2];
  if (request.type !== 'approval' || !stored) return request;
  const { by, edits: changed, title } = await values.load(stored);
  const before = Object.fromEntries(
    Object.keys(changed).map((name) => [name, own(request.input, name) ?? null]),
  );
  const input = { ...request.input, ...changed };
  const extractions = request.extractions && afterEdit(request.input, input, request.extractions);
  return { ...request, input, extractions, title, edit: { by, before } };
}

/** The values of `input` that differ from those in `from`. */
export function differing(input: JsonObject, from: JsonObject): JsonObject {
  const differs = ([name, value]: [string, unknown]) =>
    own(from, name) === undefined || canonicalJson(value) !== canonicalJson(own(from, name));
  return Object.fromEntries(Object.entries(input).filter(differs));
}

/**
 * One member's approval. The caller has checked that they may decide.
 * @param changes What they change in the latest values. It fits the tool.
 */
export async function approve(
  ports: EditPorts,
  open: OpenWait,
  { id, by, unverified }: Voter,
  { comment, changes }: { comment: string; changes: JsonObject },
): Promise<Turnout | { problems: Problem[] }> {
  const { values } = ports.store;
  const { run, wait, situation } = open;
  const proposed = (await values.load(wait.request)) as ApprovalRequest;
  const latest = open.seating.edits?.at(-1);
  const input = { ...proposed.input, ...(latest && (await values.load(latest)).edits), ...changes };
  const edits = differing(input, proposed.input);
  const edit = Object.keys(changes).length > 0 ? await weighEdit(ports, open, proposed, input) : undefined;
  if (edit && 'problems' in edit) return edit;

  const asked = edit ? reseated(open.seating, edit.seating) : open.seating;
  // An editor for whom the edited values have no seat has changed them, and has not approved them.
  const seating =
    withVote(asked, { member: id, values: fingerprint(input), comment, unverified }, situation) ??
    withReaders(asked, [id]);
  if (isCarried(seating, fingerprint(input))) {
    const deputyFor = seating.votes.at(-1)?.for;
    const votes = seating.peopleOnly ? voteViewsOf(seating) : undefined;
    return {
      seating,
      outcome: { status: 'approved', by, for: deputyFor, unverified, comment, edits, votes },
    };
  }
  if (!edit) return { seating };
  const earlier = open.seating.edits ?? [];
  if (earlier.length >= limits.editsPerApproval) {
    const message = phrase(
      `cannot be changed again: the limit is ${limits.editsPerApproval} edits. Approve or reject it as it is`,
      `lässt sich nicht noch einmal ändern: Erlaubt sind höchstens ${limits.editsPerApproval} Änderungen. Geben Sie es so frei, oder lehnen Sie ab`,
    );
    return { problems: [{ path: 'input', message }] };
  }
  const stored = await values.store({ by, edits, title: edit.title }, holderOf(run));
  return { seating: { ...seating, edits: [...earlier, stored] } };
}

export function voteViewsOf({ votes }: Seating): VoteView[] {
  return votes.map(({ by, for: holder, unverified, comment }) => ({ by, for: holder, unverified, comment }));
}

/** A rejection or an answer, either of which ends the wait at once. The caller has checked that the member may decide. */
export function decideAlone(
  { seating, situation }: OpenWait,
  { id, unverified }: Voter,
  outcome: Extract<Outcome, { status: 'rejected' | 'answered' }>,
): Turnout {
  const holder = placeOf(seating, id, situation)?.holder ?? id;
  const deputyFor = holder === id ? undefined : situation.roster.get(holder)?.handle;
  return { seating: withReaders(seating, [id]), outcome: { ...outcome, for: deputyFor, unverified } };
}

/** The seats with those that the escalation adds, if its time has come. */
export function escalatedIfDue({ seating, situation }: OpenWait): Seating {
  const { escalation } = seating;
  return escalation && !escalation.hasHappened && escalation.at <= situation.now
    ? escalated(seating)
    : seating;
}

/** One compare-and-set on the run. False if the run has changed since it was read. */
export async function storeTurnout(
  ports: StatePorts,
  open: OpenWait,
  { seating, outcome }: Turnout,
): Promise<boolean> {
  const { run, waiting, situation } = open;
  if (outcome) {
    // A deputy who could have decided it may still look up how it has ended.
    const ended = withReaders(seating, whoMayDecide(open.seating, situation));
    return settle(ports, run, waiting, outcome, ended);
  }
  const after = addressed(waiting, seating, situation, run.workspace);
  // Whoever has approved the values before an edit has to hear of the new ones.
  const before = after.version === waiting.version ? toldSoFar(run, waiting) : [];
  const concerned = toBeTold(seating, situation);
  // Someone who is no longer concerned is told again if it comes back to them.
  const told = before.filter((member) => concerned.includes(member));
  const isNews = told.length < concerned.length;
  const event = { waiting: { ...after, told }, seating: { wait: waiting.id, now: seating }, isNews };
  return (await commit(ports, run, { type: 'seats_changed', ...event })) !== null;
}
