import { createHash } from 'node:crypto';
import { fingerprint } from '../../engine/fingerprint.ts';
import { visibleIdOf } from '../../engine/run-state.ts';
import { publicIdOf, type OpenWait } from '../../engine/waits/addressees.ts';
import { requestOf, type Turnout } from '../../engine/waits/voting.ts';
import { stringifyJson, type JsonObject } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import type { Answered, ApprovalRequest, QuestionRequest } from '../../schemas/runs/waits.ts';
import type { AuditAction } from '../../schemas/workspaces/audit-actions.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { runStore } from '../../store/runs/run-store.ts';
import { audited } from '../workspaces/audit.ts';
import { latestVersionOf } from './wait-access.ts';

// What the audit log says of waits.

export interface WaitEvent {
  action: AuditAction;
  details: object;
}

/** Makes a change to a wait, with an entry in the log for each of these events. */
export function auditedAs(
  actor: Member,
  { run, wait, waiting }: Pick<OpenWait, 'run' | 'wait' | 'waiting'>,
  events: WaitEvent[],
  change: () => Promise<boolean>,
): Promise<boolean> {
  const { workflow, version, number, owner } = run;
  const place = { workflow, version, number, owner, step: wait.step, id: publicIdOf(waiting) };
  const logged = events.reduceRight(
    (inner, { action, details }) =>
      () =>
        audited(actor, { action, subject: visibleIdOf(run), details: { ...place, ...details } }, inner),
    change,
  );
  return logged();
}

/**
 * The entries for what a member has just approved, edited, rejected or answered. Admins read the log and may not see
 * the run. So values and comments enter it with the last vote, and until then a fingerprint stands for the values.
 */
export async function eventsOfDecision(
  member: Member,
  open: OpenWait,
  { seating, outcome }: Turnout,
): Promise<WaitEvent[]> {
  const request = await requestOf(runStore.values, open.wait, seating);
  if (request.type === 'question')
    return outcome?.status === 'answered' ? eventsOfAnswer(request, outcome) : [];
  const { tool, input, edit } = request as ApprovalRequest;
  if (outcome?.status === 'rejected')
    return [{ action: 'approval.rejected', details: { tool, comment: outcome.comment, for: outcome.for } }];

  const vote = seating.votes.find((each) => each.member === member.id);
  const approvedBy = seating.votes.map(({ by }) => by);
  const tally = seating.peopleOnly && { fingerprint: vote?.values, count: seating.count, approvedBy };
  if (outcome?.status === 'approved') {
    const { edits, comment, votes } = outcome;
    const proposed = (await runStore.values.load(open.wait.request)) as ApprovalRequest;
    const values = { input: bounded({ ...proposed.input, ...edits }), edited: Object.keys(edits) };
    return [
      {
        action: 'approval.approved',
        details: { tool, ...values, comment, for: outcome.for, ...tally, votes },
      },
    ];
  }

  const events: WaitEvent[] = [];
  const id = publicIdOf({ id: open.wait._id, version: latestVersionOf(seating) });
  if (id !== publicIdOf(open.waiting)) {
    const change = { edited: Object.keys(edit?.before ?? {}), fingerprint: fingerprint(input) };
    const voided = open.seating.votes.map(({ by }) => by);
    events.push({ action: 'approval.edited', details: { tool, ...change, replacedBy: id, voided } });
  }
  if (vote) events.push({ action: 'approval.approved', details: { id, tool, for: vote.for, ...tally } });
  return events;
}

/**
 * Admins read the log and may not see the run. So it has what was chosen, as in a sign-off, and nothing that was typed.
 * An agent's question is logged only if someone has answered it in the owner's place.
 */
function eventsOfAnswer({ fields: form }: QuestionRequest, outcome: Answered): WaitEvent[] {
  if (!form && !outcome.external) return [];
  const given = Object.entries(outcome.fields ?? {});
  const chosen = given.filter(([name]) => ['choice', 'boolean'].includes(form?.[name]?.type ?? ''));
  const details = {
    filled: given.map(([name]) => name),
    chosen: Object.fromEntries(chosen),
    for: outcome.for,
  };
  return [{ action: 'question.answered', details }];
}

/** Replaces a value that is too long for the log by its start and its hash. */
function bounded(input: JsonObject): JsonObject {
  const within = (value: JsonObject[string], most: number) => {
    const text = stringifyJson(value);
    if (text.length <= most) return value;
    return {
      begins: text.slice(0, 1000),
      characters: text.length,
      sha256: createHash('sha256').update(text).digest('hex'),
    };
  };
  const values = Object.entries(input).map(
    ([name, value]) => [name, within(value, limits.auditedValueCharacters)] as const,
  );
  return within(Object.fromEntries(values), limits.auditedCharacters) as JsonObject;
}
