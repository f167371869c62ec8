import type { Json } from '../json.ts';
import { inLanguage, phrase, type Phrase } from '../phrase.ts';
import type { Outcome, WriteStatus } from '../runs/waits.ts';
import { describeDecider } from './deciders.ts';
import type { Closing } from './description.ts';
import { translatorFor, type Reader } from './reader.ts';

function remark(label: string, value: Json): Closing['remark'] {
  return value === '' || value === null ? undefined : { label, value };
}

export function describeReplacement(reader: Reader): Closing {
  const t = translatorFor(reader);
  return {
    text: t('An edit has replaced this approval', 'Eine Änderung hat diese Freigabe ersetzt'),
    tone: 'neutral',
  };
}

const writes: Record<WriteStatus, [Closing['tone'], Phrase]> = {
  pending: ['info', phrase('Its outcome is still pending.', 'Das Ergebnis steht noch aus.')],
  done: ['good', phrase('It has been carried out.', 'Es wurde ausgeführt.')],
  existed: [
    'warn',
    phrase(
      'Nothing was added, since the row was there already.',
      'Nichts wurde eingetragen, denn die Zeile gab es schon.',
    ),
  ],
  refused: [
    'bad',
    phrase(
      'It was not carried out: the receiving system refused it.',
      'Es wurde nicht ausgeführt: Das Zielsystem hat es abgewiesen.',
    ),
  ],
  unknown: [
    'warn',
    phrase(
      'It is not known whether it arrived. That has to be settled on the run.',
      'Ob es angekommen ist, ist unklar. Das muss am Lauf geklärt werden.',
    ),
  ],
  not_sent: [
    'warn',
    phrase(
      'It was not carried out: the run has ended or gone on without it.',
      'Es wurde nicht ausgeführt: Der Lauf wurde vorher beendet oder ist weitergegangen.',
    ),
  ],
};

/** An approval is good news only once its write has happened. */
export function describeWrite(
  status: WriteStatus,
  reader: Reader,
): Required<Pick<Closing, 'tone' | 'write'>> {
  const [tone, text] = writes[status];
  return { tone, write: inLanguage(text, reader.language) };
}

export function describeClosing(outcome: Outcome | null | undefined, reader: Reader): Closing {
  const t = translatorFor(reader);
  if (!outcome) {
    return {
      text: t('Closed without a decision', 'Ohne Entscheidung geschlossen'),
      tone: 'neutral',
      remark: remark(
        t('Why', 'Grund'),
        t('The run has ended or gone on.', 'Der Lauf ist beendet oder weitergegangen.'),
      ),
    };
  }
  if (outcome.status === 'expired')
    return { text: t('The time ran out', 'Die Frist ist abgelaufen'), tone: 'neutral' };
  if (outcome.by === undefined) return { text: t('Tried again', 'Erneut versucht'), tone: 'info' };
  const deciders = ('votes' in outcome && outcome.votes) || [{ ...outcome, by: outcome.by }];
  const by = deciders.map((decider) => describeDecider(decider, reader)).join(t(' and ', ' und '));
  switch (outcome.status) {
    case 'approved':
      return {
        text: t(`Approved by ${by}`, `Freigegeben von ${by}`),
        tone: 'good',
        remark: remark(t('Comment', 'Kommentar'), outcome.comment),
      };
    case 'rejected':
      return {
        text: t(`Rejected by ${by}`, `Abgelehnt von ${by}`),
        tone: 'neutral',
        remark: remark(t('Comment', 'Kommentar'), outcome.comment),
      };
    case 'answered':
      return {
        text: t(`Answered by ${by}`, `Beantwortet von ${by}`),
        tone: 'good',
        remark: remark(t('Answer', 'Antwort'), outcome.answer ?? null),
      };
    case 'done':
      return {
        text: t(`It arrived, says ${by}`, `Angekommen, laut ${by}`),
        tone: 'good',
        remark: remark(t('Result', 'Ergebnis'), outcome.result),
      };
    case 'not_done':
      return { text: t(`It had not arrived, says ${by}`, `Nicht angekommen, laut ${by}`), tone: 'info' };
    case 'resumed':
      // If the cause is still there, the run has stopped again at once.
      return { text: t(`Tried again by ${by}`, `Erneut versucht von ${by}`), tone: 'info' };
  }
}
