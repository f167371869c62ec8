import { checkSoon } from '../../engine/check-times.ts';
import { Note } from '../../schemas/chat/cards.ts';
import { phrase } from '../../schemas/phrase.ts';
import { updateCard, type CardRecord } from '../../store/chat/cards.ts';
import { touchConversation } from '../../store/chat/conversations.ts';
import { ownedBy } from '../../store/database.ts';
import { loadPlan } from '../../store/definitions/plans.ts';
import { findFile } from '../../store/files.ts';
import { markDue } from '../../store/runs/run-changes.ts';
import { findRun } from '../../store/runs/runs.ts';
import { loadValue } from '../../store/runs/values.ts';
import { findListedMember, findMember } from '../../store/workspaces/members.ts';
import { Refusal } from '../errors.ts';
import { addNote } from '../knowledge/notes.ts';
import { acceptRun } from '../runs/accept.ts';
import { factsOfStartedRun } from '../runs/facts.ts';
import { inBackground } from '../runs/in-background.ts';
import { readInput } from '../runs/input.ts';
import type { CommonServices } from '../services.ts';

async function startRunOf(
  services: CommonServices,
  card: CardRecord,
  start: NonNullable<CardRecord['start']>,
) {
  const findConfirmedFile = async (id: string) => (await findFile(card.workspace, id))?.file;
  const entered = await readInput(await loadPlan(start.plan), await loadValue(card.input), findConfirmedFile);
  const member = await findListedMember(card.workspace, card.owner);
  const { run } = await acceptRun(services, {
    ...ownedBy(card),
    ...start,
    ...entered,
    facts: factsOfStartedRun(services, member ?? { id: card.owner }),
    idempotencyKey: card._id,
    awaitedBy: card.run,
    // After a backup, this card may have started a run already.
    restored: (await findRun(card.run))?.restored,
  });
  return run._id;
}

async function addNoteOf(card: CardRecord): Promise<string> {
  const member = await findMember(card.workspace, card.owner);
  if (!member)
    throw new Refusal(
      'forbidden',
      phrase(
        'Who confirmed it has left the workspace.',
        'Wer das bestätigt hat, hat den Arbeitsbereich verlassen.',
      ),
    );
  const note = Note.parse(await loadValue(card.input));
  return (await addNote(member, { id: card._id, ...note, agent: card.agent })).key;
}

/** Does what was decided, and lets the reply go on. Safe to do twice, and to finish after a crash. */
export async function carryOut(services: CommonServices, card: CardRecord): Promise<void> {
  if (card.state === 'confirmed' && (card.result ?? card.error) === undefined) {
    const outcome = await (card.start ? startRunOf(services, card, card.start) : addNoteOf(card)).then(
      (result) => ({ result }),
      (error: unknown) => {
        if (error instanceof Refusal) return { error: error.phrase };
        throw error;
      },
    );
    await updateCard(card._id, outcome);
  }
  await markDue(card.run, { checkAt: checkSoon(new Date()) });
  await touchConversation(card.conversation);
  await updateCard(card._id, { checkAt: null });
  inBackground(services.log, card.run, services.executions.wake(card.run));
}
