import type { WaitRecord } from '../../engine/records.ts';
import { hasExpired } from '../../engine/status.ts';
import type { Card } from '../../schemas/chat/cards.ts';
import { verbatim } from '../../schemas/phrase.ts';
import { afterEdit } from '../../schemas/runs/leaves.ts';
import { hasEnded, type Run } from '../../schemas/runs/run.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import type { CardRecord } from '../../store/chat/cards.ts';
import { findInstallation } from '../../store/definitions/installations.ts';
import { findRun, findRunWithSteps } from '../../store/runs/runs.ts';
import { loadValue } from '../../store/runs/values.ts';
import { missingConnections } from '../installations/connections.ts';
import { viewOf } from '../runs/views.ts';
import { mayDecide, seated } from '../runs/wait-access.ts';
import { statusOfApprovedWrite } from '../runs/approved-writes.ts';
import { itemOf } from '../runs/wait-items.ts';
import { ownerOf } from '../workspaces/access.ts';
import { cardTexts, describeRun, subjectOf } from './card-texts.ts';
import { permittedVersion } from './menu.ts';

type Standing = Pick<Card, 'status' | 'text'> & Partial<Card>;

export const messageIdOf = (reply: string, turn = 0): string => `msg_${reply.slice('run_'.length)}_${turn}`;

function standingOfRun(name: string, run: Run): Standing {
  const { id, status, output, error, reason, interruption, steps, createdAt, endedAt } = run;
  // The last step in the list may be that of a branch which has ended while others go on.
  const atWork = steps.findLast((each) => each.endedAt === undefined) ?? steps.at(-1);
  const step =
    (error ? steps.findLast((each) => each.id === error.step) : atWork)?.name ?? error?.step ?? undefined;
  const seconds =
    endedAt === null ? undefined : Math.round((Date.parse(endedAt) - Date.parse(createdAt)) / 100) / 10;
  return {
    status: status === 'queued' ? 'running' : status,
    text: describeRun(name, run, step, seconds),
    run: id,
    step: error || !hasEnded(status) ? step : undefined,
    seconds,
    output: output ?? undefined,
    reason: reason ?? undefined,
    error: error ?? undefined,
    interruption: interruption ?? undefined,
  };
}

/** The run that a card has started, unless it was deleted. */
export async function runOfCard({ start, result }: CardRecord): Promise<Run | undefined> {
  const record = start && result ? await findRunWithSteps(result) : null;
  if (!record) return undefined;
  return {
    ...(await viewOf(record, { abridge: true })),
    output: record.output ? await loadValue(record.output) : null,
  };
}

/** The same words go to the person and to the model. */
export function standingOfCard(
  { type, state, workflow, comment, result, error }: CardRecord,
  run: Run | undefined,
): Standing {
  const name = workflow?.name ?? '';
  const subject = subjectOf(type, name);
  if (state === 'denied') return { status: 'denied', text: cardTexts.denied(subject) };
  if (state === 'declined') return { status: 'declined', text: cardTexts.declined(subject, comment) };
  if (state === 'pending')
    return { status: 'pending', text: workflow ? cardTexts.start(subject) : cardTexts.add(subject) };
  if (error !== undefined)
    return { status: 'failed', text: cardTexts.failed(error), error: { step: null, message: error } };
  if (result === undefined) return { status: 'running', text: cardTexts.confirmed };
  if (!workflow) return { status: 'completed', text: cardTexts.added(subject, result) };
  return run ? standingOfRun(name, run) : { status: 'deleted', text: cardTexts.deleted(name) };
}

async function formOf(member: Member, workflow: NonNullable<CardRecord['workflow']>): Promise<Partial<Card>> {
  const plan = (await permittedVersion(member, workflow))?.plan;
  if (!plan) return {};
  const { trigger } = plan.workflow;
  const named = (await findInstallation(workflow.id, member.id))?.connections;
  return {
    fields: 'fields' in trigger ? trigger.fields : {},
    missingConnections: await missingConnections(ownerOf(member), plan, named),
  };
}

export async function viewOfCard(member: Member, card: CardRecord, run: Run | undefined): Promise<Card> {
  const { _id: id, type, state, workflow, origins, createdAt } = card;
  const input = await loadValue(card.input);
  return {
    id,
    type,
    message: messageIdOf(card.run),
    conversation: card.conversation,
    createdAt: createdAt.toISOString(),
    input,
    origins: Object.fromEntries(Object.keys(input).map((name) => [name, origins])),
    mayDecide: state === 'pending',
    workflow: workflow?.key,
    name: workflow?.name,
    ...(state === 'pending' && workflow && (await formOf(member, workflow))),
    ...standingOfCard(card, run),
  };
}

/** An approval or a question, of a reply or of a run that one has started. Undefined for an interruption. */
export async function viewOfWait(member: Member, wait: WaitRecord, reply: string): Promise<Card | undefined> {
  const run = wait.type === 'interruption' ? null : await findRun(wait.run);
  if (!run) return undefined;
  const found = await seated(run, wait);
  const {
    step,
    stepName: _stepName,
    workflowName,
    number: _number,
    runTitle: _runTitle,
    since: _since,
    ...request
  } = await itemOf(found);
  if (request.type === 'interruption') return undefined;
  const waiting = run.waiting?.id === wait._id ? run.waiting : undefined;
  const stored = run.decided?.id === wait._id ? run.decided.outcome : wait.outcome;
  const outcome = stored && (await loadValue(stored));
  // The wait is stored just before its run stops at it.
  if (!waiting && !outcome && !hasEnded(run.status)) return undefined;
  const closed = (outcome?.status ?? 'cancelled') as Card['status'];
  const status = !waiting ? closed : hasExpired(waiting, new Date()) ? 'expired' : 'pending';
  const common = {
    status,
    message: messageIdOf(reply),
    createdAt: wait.createdAt.toISOString(),
    mayDecide: status === 'pending' && mayDecide(member, found),
    workflow: run.chat ? undefined : run.workflow,
    name: workflowName,
    outcome: status === 'expired' ? { status } : (outcome ?? undefined),
  };
  if (request.type === 'question') {
    const given = outcome?.status === 'answered' && (outcome.fields ?? { answer: outcome.answer ?? '' });
    return { ...request, ...common, text: verbatim(request.text), input: given || {}, origins: {} };
  }
  const input = { ...request.input, ...(outcome?.status === 'approved' && outcome.edits) };
  // A card does not name its step, so it leaves out a title that is only the step's id.
  const title = request.title === step ? undefined : request.title;
  const extractions = request.extractions && afterEdit(request.input, input, request.extractions);
  const write = status === 'approved' ? await statusOfApprovedWrite(run, wait, request) : undefined;
  return { ...request, ...common, title, input, extractions, write, text: cardTexts.allow(request.tool) };
}
