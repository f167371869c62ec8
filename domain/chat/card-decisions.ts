import { Note, type CardRequest } from '../../schemas/chat/cards.ts';
import type { JsonObject } from '../../schemas/json.ts';
import { phrase } from '../../schemas/phrase.ts';
import { AnswerRequest, DecisionRequest } from '../../schemas/runs/requests.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { findAgent } from '../../store/agents/agents.ts';
import { decideCard, findCard, type CardRecord } from '../../store/chat/cards.ts';
import { ownedBy } from '../../store/database.ts';
import { findInstallation } from '../../store/definitions/installations.ts';
import { loadValue, storeValue } from '../../store/runs/values.ts';
import { notFound, parseOrRefuse, Refusal } from '../errors.ts';
import { findOwnFile } from '../files.ts';
import { missingConnections } from '../installations/connections.ts';
import { getInstallation, install } from '../installations/installations.ts';
import { cancelRun } from '../runs/control.ts';
import { answerQuestion } from '../runs/answers.ts';
import { checkDecisionSize } from '../runs/approval-edits.ts';
import { decideApproval, deliver } from '../runs/decisions.ts';
import { readInput } from '../runs/input.ts';
import { waitFor } from '../runs/wait-access.ts';
import type { ApiServices } from '../services.ts';
import { mayEditAgent, mayEditKnowledge, maySeeConversation, ownerOf } from '../workspaces/access.ts';
import { carryOut } from './card-effects.ts';
import { ownConversation } from './conversations.ts';
import { permittedVersion } from './menu.ts';
import { z } from 'zod';

type Decision = Partial<CardRecord>;

/** The process that took the decision has this long to carry it out. */
const patienceMs = 5000;

export async function ownCard(member: Member, id: string): Promise<CardRecord> {
  const card = await findCard(id);
  if (!card || !maySeeConversation(member, card)) throw notFound(phrase(`card "${id}"`, `Die Karte „${id}“`));
  return card;
}

export const isOwnCard = (id: string): boolean => id.startsWith('crd_');

/** Decides any card of a conversation. Approvals and questions take their usual way. */
export async function settleCard(
  services: ApiServices,
  member: Member,
  id: string,
  request: CardRequest,
): Promise<void> {
  if (!isOwnCard(id)) {
    const { wait } = await waitFor(member, id);
    if (wait.type === 'question')
      deliver(services, 'question', await answerQuestion(member, id, parseOrRefuse(AnswerRequest, request)));
    else
      deliver(
        services,
        'approval',
        await decideApproval(member, id, parseOrRefuse(DecisionRequest, request)),
      );
    return;
  }
  const card = await ownCard(member, id);
  const { connections, ...rest } = request;
  const { decision, input, comment } = parseOrRefuse(DecisionRequest, rest);
  const settled = () =>
    new Refusal(
      'conflict',
      phrase(
        'This card has been decided.',
        'Diese Karte ist schon entschieden. Ihre Eingabe wurde nicht übernommen.',
      ),
    ).coded('no_longer_open');
  if (card.state !== 'pending') throw settled();
  const outcome: Decision =
    decision === 'reject'
      ? { state: 'declined' }
      : await confirmation(services, member, card, input, connections);
  const decided = await decideCard(id, {
    ...outcome,
    comment: comment?.trim(),
    checkAt: new Date(Date.now() + patienceMs),
  });
  if (!decided) throw settled();
  await carryOut(services, decided);
}

async function confirmation(
  services: ApiServices,
  member: Member,
  card: CardRecord,
  edits: JsonObject = {},
  chosen: Record<string, string> = {},
): Promise<Decision> {
  checkDecisionSize(edits, 'input');
  const values = { ...(await loadValue(card.input)), ...edits };
  const store = (input: JsonObject) => storeValue(input, { ...ownedBy(card), run: card.run });
  if (!card.workflow) {
    const { input } = parseOrRefuse(z.object({ input: Note }), { input: values });
    return (await mayAddNote(member, card))
      ? { state: 'confirmed', input: await store(input) }
      : { state: 'denied' };
  }

  const startable = await permittedVersion(member, card.workflow);
  if (!startable) return { state: 'denied' };
  const { plan, planId, version, isInstalled } = startable;
  // A version that was installed since may lack a field that the model filled.
  const fields = 'fields' in plan.workflow.trigger ? plan.workflow.trigger.fields : {};
  const known = Object.entries(values).filter(
    ([name]) => Object.hasOwn(fields, name) || Object.hasOwn(edits, name),
  );
  const { input } = await readInput(plan, Object.fromEntries(known), (file) => findOwnFile(member, file));
  // Paused, or its schedule would fire beside that of whoever has installed it already.
  if (!isInstalled) await install(services, member, card.workflow.key, { version, paused: true });
  if (Object.keys(chosen).length > 0) {
    const { connections } = await getInstallation(services, member, card.workflow.key);
    await install(services, member, card.workflow.key, { connections: { ...connections, ...chosen } });
  }
  const installation = await findInstallation(card.workflow.id, member.id);
  const missing = await missingConnections(ownerOf(member), plan, installation?.connections);
  if (missing.length > 0) {
    const problems = missing.map((service) => ({
      path: `connections.${service}`,
      message: phrase(
        `is missing. Make it under Tools, or with "stellwerk connect ${service}"`,
        `fehlt. Verbinden Sie ${service} unter „Werkzeuge“`,
      ),
    }));
    throw new Refusal(
      'conflict',
      phrase(
        `"${card.workflow.name}" needs your account at ${missing.join(' and ')}. Connect it, then confirm again.`,
        `„${card.workflow.name}“ braucht Ihr Konto bei ${missing.join(' und ')}. Verbinden Sie es, und bestätigen Sie dann erneut.`,
      ),
      problems,
    ).coded('needs_connection');
  }
  return {
    state: 'confirmed',
    input: await store(input),
    start: { plan: planId, version, viewers: installation?.viewers ?? [] },
  };
}

async function mayAddNote(member: Member, card: CardRecord): Promise<boolean> {
  if (card.agent === undefined) return mayEditKnowledge(member);
  const agent = await findAgent(
    member.workspace,
    (await ownConversation(member, card.conversation)).agent?.key ?? '',
  );
  return agent?._id === card.agent && mayEditAgent(member, agent);
}

export async function cancelCard(services: ApiServices, member: Member, id: string): Promise<void> {
  const { start, result } = await ownCard(member, id);
  if (!start || !result)
    throw new Refusal(
      'conflict',
      phrase('This card has started no run.', 'Diese Karte hat keinen Lauf gestartet.'),
    );
  await cancelRun(services, member, result);
}
