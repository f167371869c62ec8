import { inLanguage } from '../phrase.ts';
import { creditCaps } from './credit.ts';
import type { KindDescription, Note, Wait, WaitAction, WaitState } from './description.ts';
import { translatorFor, type Reader } from './reader.ts';
import { reasons } from './reasons.ts';
import { describeCall } from './values.ts';
import { doubtActions, resultAction } from './write-actions.ts';

type InterruptionWait = Extract<Wait, { type: 'interruption' }>;

const reasonOf = ({ reason, credit }: InterruptionWait) => ({
  ...reasons[reason],
  ...(credit && creditCaps[credit.cap]),
});

export function describeInterruption(
  wait: InterruptionWait,
  reader: Reader,
  { isOpen = true, outcome }: WaitState,
): KindDescription {
  const t = translatorFor(reader);
  const { reason, message, resumesAt, written, write = written } = wait;
  const cause = inLanguage(reasonOf(wait).title, reader.language);
  const triedAgain = t('The run tried again by itself', 'Der Lauf hat es selbst erneut versucht');
  return {
    // Each failed try makes a new wait, and that should not close a dialog which the person has opened.
    ...(resumesAt && { key: `${wait.run}/${reason}` }),
    title: t('Interrupted', 'Unterbrochen'),
    subject: cause,
    needsPerson: !resumesAt,
    notes: [
      isOpen
        ? openNote(wait, reader)
        : { tone: 'neutral', title: cause, quote: inLanguage(message, reader.language) },
    ],
    call: write && {
      ...describeCall(write, reader),
      caption: t(
        `Sent at ${reader.formatTime(write.sentAt)} or later`,
        `Gesendet: ${reader.formatTime(write.sentAt)} oder später`,
      ),
    },
    actions: [...waysOn(wait, reader), discardAction(wait, reader)],
    // An interruption's `expiresAt` is the time of its next try, so nothing is lost when it passes.
    footnotes: [],
    closing: outcome?.status === 'expired' ? { text: triedAgain, tone: 'neutral' } : undefined,
    forOthers: resumesAt
      ? null
      : t(
          "Only the run's owner can make it go on.",
          'Nur die Person, der dieser Lauf gehört, kann ihn fortsetzen.',
        ),
  };
}

function openNote(wait: InterruptionWait, reader: Reader): Note {
  const { message, resumesAt, run, seenFrom } = wait;
  const t = translatorFor(reader);
  const { title, remedy, isMessageTechnical = false } = reasonOf(wait);
  const time = resumesAt && reader.formatTime(resumesAt);
  return {
    tone: 'warn',
    title: inLanguage(title, reader.language),
    text: time
      ? t(`It goes on by itself at ${time}.`, `Nächster automatischer Versuch: ${time}.`)
      : inLanguage(remedy, reader.language),
    quote: inLanguage(message, reader.language),
    isQuoteTechnical: isMessageTechnical,
    link: seenFrom
      ? { label: t('Open the run that has stopped', 'Angehaltenen Lauf öffnen'), run }
      : undefined,
  };
}

function waysOn(wait: InterruptionWait, reader: Reader): WaitAction[] {
  if (wait.write) return doubtActions(wait, reader);
  return [wait.written ? resultAction(wait, reader) : resumeAction(wait, reader)];
}

function resumeAction(
  { id, run, seenFrom, budget, resumesAt }: InterruptionWait,
  reader: Reader,
): WaitAction {
  const t = translatorFor(reader);
  const raised = budget && reader.formatEuros(budget.afterResumeEur);
  const plain = resumesAt ? t('Try now', 'Jetzt versuchen') : t('Resume', 'Fortsetzen');
  return {
    name: 'resume',
    label: raised ? t(`Raise the budget to ${raised}`, `Budget auf ${raised} erhöhen`) : plain,
    look: 'primary',
    // Resuming the run above lets all of its children that have stopped go on together.
    sends: { verb: 'resume', target: seenFrom ?? run, body: id && !seenFrom ? { interruption: id } : {} },
    fields: {},
  };
}

function discardAction({ run, seenFrom, write }: InterruptionWait, reader: Reader): WaitAction {
  const t = translatorFor(reader);
  const label = t('Discard run', 'Lauf verwerfen');
  const effect = t(
    'It ends as cancelled, and cannot be resumed. What it has written stays.',
    'Er endet als abgebrochen und lässt sich nicht fortsetzen. Was er geschrieben hat, bleibt.',
  );
  const above = t('Runs that called it end too.', 'Läufe, die ihn aufgerufen haben, enden ebenfalls.');
  return {
    name: 'discard',
    label,
    look: 'danger',
    sends: { verb: 'discard', target: seenFrom ?? run, body: {} },
    fields: {},
    confirmation: {
      title: t('Discard this run?', 'Diesen Lauf verwerfen?'),
      effect: write ? `${effect} ${above}` : effect,
      label,
    },
  };
}
