import { findCardsToCheck, updateCard, type CardRecord } from '../../store/chat/cards.ts';
import { carryOut } from '../chat/card-effects.ts';
import type { Duty, Sweep } from '../duty.ts';

const cardsPerRound = 50;

const decidedCards: Sweep<CardRecord> = {
  name: 'Carrying out a card',
  findDue: () => findCardsToCheck(cardsPerRound),
  idOf: (card) => card._id,
  work: (card, services) => carryOut(services, card),
  putOff: (card, checkAt) => updateCard(card._id, { checkAt }),
  drains: true,
};

/** Carries out a card of a chat if the process that took the decision did not get to it. */
export const cards: Duty = { everyMs: 2000, sweeps: [decidedCards] };
