import type { Card } from '../chat/cards.ts';
import { inLanguage } from '../phrase.ts';
import { Tally, WaitRequest, type Interruption } from '../runs/waits.ts';
import { describeApproval } from './approval.ts';
import { describeClosing, describeReplacement, describeWrite } from './closing.ts';
import { describeReassignment, notesOnDeciders } from './deciders.ts';
import type { KindDescription, Wait, WaitDescription, WaitState } from './description.ts';
import { describeInterruption } from './interruption.ts';
import { waitKinds } from './kinds.ts';
import { describeQuestion } from './question.ts';
import { translatorFor, type Reader } from './reader.ts';

function describeKind(wait: Wait, reader: Reader, state: WaitState): KindDescription {
  switch (wait.type) {
    case 'approval':
      return describeApproval(wait, reader, state);
    case 'question':
      return describeQuestion(wait, reader, state);
    case 'interruption':
      return describeInterruption(wait, reader, state);
  }
}

/** All that a front end shows of a wait, and all that a person can do about it. */
export function describeWait(wait: Wait, reader: Reader, state: WaitState = {}): WaitDescription {
  const t = translatorFor(reader);
  const { isOpen = true, mayAct = !wait.withheld, mayReassign = wait.withheld, isReplaced, outcome } = state;
  const { name, tone, icon } = waitKinds[wait.type];
  const expiry = wait.expiresAt && `${t('Expires', 'Läuft ab')}: ${reader.formatTime(wait.expiresAt)}`;
  const {
    forOthers = t('This waits for someone else.', 'Das wartet auf eine andere Person.'),
    footnotes = expiry ? [expiry] : [],
    closing = isReplaced ? describeReplacement(reader) : describeClosing(outcome, reader),
    notes = [],
    ...parts
  } = describeKind(wait, reader, state);
  const whole = {
    key: wait.id ?? wait.run,
    kind: { name: inLanguage(name, reader.language), tone, icon },
    needsPerson: true,
    notes: [...notes, ...(isOpen ? notesOnDeciders(wait, reader) : [])],
    reassignment: isOpen && mayReassign ? describeReassignment(wait, reader) : undefined,
    context: [],
    fields: {},
    footnotes,
    ...parts,
  };
  if (isOpen && mayAct) return whole;
  const readOnly = {
    ...whole,
    call: whole.call && { ...whole.call, editing: undefined },
    fields: {},
    prompt: undefined,
    actions: [],
  };
  return isOpen
    ? { ...readOnly, footnotes: forOthers && !wait.withheld ? [forOthers, ...footnotes] : footnotes }
    : {
        ...readOnly,
        footnotes: [],
        closing: { ...closing, ...(state.write && describeWrite(state.write, reader)) },
      };
}

/** The interruption that a run, a reply or a card shows. It may be that of a run below `run`. */
export function waitOfInterruption(run: string, interruption: Interruption): Wait {
  const stopped = interruption.run ?? run;
  return { type: 'interruption', ...interruption, run: stopped, seenFrom: stopped === run ? undefined : run };
}

/** The wait that a card of a conversation stands for. Stellwerk's own cards stand for none. */
export function waitOfCard(card: Card): { wait: Wait; state: WaitState } | undefined {
  const { id, run = '', expiresAt, status, mayDecide, outcome, write } = card;
  const request = WaitRequest.safeParse(card).data;
  if (!request) return undefined;
  const state = { isOpen: status === 'pending', mayAct: mayDecide, outcome, write };
  return { wait: { ...request, ...Tally.partial().parse(card), id, run, expiresAt }, state };
}
