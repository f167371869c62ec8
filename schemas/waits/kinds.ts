import { phrase, type Phrase } from '../phrase.ts';
import type { WaitRequest } from '../runs/waits.ts';
import type { WaitKind } from './description.ts';

interface Kind extends Omit<WaitKind, 'name'> {
  name: Phrase;
  /** Ends the sentence of a notice, which may hold no value of the run. */
  notice: Phrase;
  /** Where a notice leads. A run's viewers hear of an interruption too, and it is not in their inbox. */
  noticeLeadsTo: 'inbox' | 'run';
}

/** What can be said of a wait from its type alone. */
export const waitKinds: Record<WaitRequest['type'], Kind> = {
  approval: {
    name: phrase('Approval', 'Freigabe'),
    tone: 'info',
    icon: 'shield',
    notice: phrase('waits for your approval', 'wartet auf Ihre Freigabe'),
    noticeLeadsTo: 'inbox',
  },
  question: {
    name: phrase('Question', 'Frage'),
    tone: 'neutral',
    icon: 'question',
    notice: phrase('has a question for you', 'hat eine Frage an Sie'),
    noticeLeadsTo: 'inbox',
  },
  interruption: {
    name: phrase('Interrupted', 'Unterbrochen'),
    tone: 'bad',
    icon: 'warning',
    notice: phrase('is interrupted', 'ist unterbrochen'),
    noticeLeadsTo: 'run',
  },
};
