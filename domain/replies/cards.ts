import type { ActiveStep } from '../../engine/active-step.ts';
import { present } from '../../engine/agents/fence.ts';
import type { FunctionCall } from '../../engine/agents/task.ts';
import type { CallResult } from '../../engine/agents/transcript.ts';
import { mergeOrigins } from '../../engine/fields.ts';
import { reload, type Halt } from '../../engine/results.ts';
import { stringifyJson, type JsonObject } from '../../schemas/json.ts';
import { en } from '../../schemas/phrase.ts';
import { cardIdOf, findCard, insertCard, type CardRecord } from '../../store/chat/cards.ts';
import { touchConversation } from '../../store/chat/conversations.ts';
import { findRun, type RunRecord } from '../../store/runs/runs.ts';
import { loadValue, storeValue } from '../../store/runs/values.ts';
import { runOfCard, standingOfCard } from '../chat/card-views.ts';

export type Proposed = Pick<CardRecord, 'type' | 'state' | 'workflow' | 'agent'> & { input: JsonObject };

const openStatuses = ['pending', 'running', 'waiting', 'interrupted'];

export async function toldOfCard(card: CardRecord): Promise<{ result: CallResult; isOpen: boolean }> {
  const run = await runOfCard(card);
  const { status, text } = standingOfCard(card, run);
  // An error or a reason may quote a service.
  const own = run && status === 'completed' ? ((await findRun(run.id))?.outputOrigins ?? []) : ['workflow'];
  const origins = run && status !== 'running' && status !== 'waiting' ? mergeOrigins(own) : [];
  const notes = {
    pending: 'The card still waits for the person. Nothing was done yet.',
    declined: 'The person has declined it, so nothing was done. Do not propose it again unless they ask.',
    denied: 'Nothing was done. Tell the person.',
    confirmed: `The person confirmed it with these values:\n${present(stringifyJson(await loadValue(card.input)), card.origins)}`,
  };
  const content = `${card.state === 'pending' ? '' : `${present(en(text), origins)}\n`}${notes[card.state]}`;
  return { result: { content, origins }, isOpen: openStatuses.includes(status) };
}

/**
 * Shows a card, and tells the model how it ended. Until then the reply stops here, with no deadline.
 * `propose` may answer the model instead.
 */
export async function awaitCard(
  step: ActiveStep,
  { key, seen }: FunctionCall,
  propose: () => Promise<Proposed | CallResult>,
): Promise<CallResult | Halt> {
  const reply: RunRecord = step.run;
  const conversation = reply.chat?.conversation ?? '';
  let card = await findCard(cardIdOf(key));
  if (!card) {
    const proposed = await propose();
    if ('content' in proposed) return proposed;
    const input = await storeValue(proposed.input, step.holder);
    card = {
      _id: cardIdOf(key),
      ...step.holder,
      ...proposed,
      conversation,
      input,
      origins: seen,
      checkAt: null,
      createdAt: new Date(),
    };
    if (!(await insertCard(card))) return reload;
    await touchConversation(conversation);
  }
  const { result, isOpen } = await toldOfCard(card);
  // A decision or the end of the card's run gives the reply a new revision, so the wait cannot rest on an older look.
  return isOpen ? { type: 'wait', on: 'card', id: card._id } : result;
}
