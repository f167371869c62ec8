import type { RunState } from '../../engine/run-state.ts';
import { de, en, phrase, verbatim, type Phrase } from '../../schemas/phrase.ts';
import type { Change, ValueChange } from '../../schemas/rehearsals/rehearsal.ts';
import { noValueMark } from './compare-wording.ts';

// A recording is a file that people keep and that is compared letter for letter, so it holds messages only in English.
// This file gives them back their German where a rehearsal shows them.

/** Why a run's record is not whole. */
export const gaps = {
  cancelled: phrase(
    'The run was cancelled, so its record breaks off.',
    'Der Lauf wurde abgebrochen, daher endet seine Aufzeichnung vorzeitig.',
  ),
  stopped: phrase(
    'The run was stopped from outside, so its record breaks off.',
    'Der Lauf wurde von außen beendet, daher endet seine Aufzeichnung vorzeitig.',
  ),
  inDoubt: phrase(
    'The outcome of one of its writes is unknown.',
    'Der Ausgang eines seiner Schreibzugriffe ist unbekannt.',
  ),
  retriedChild: phrase(
    'Its supervisor had a failed workflow go on, and the record holds only the last try.',
    'Sein Supervisor hat einen fehlgeschlagenen Workflow fortgesetzt, und die Aufzeichnung enthält nur den letzten Versuch.',
  ),
};

export function describeGap(recorded: string): Phrase {
  return Object.values(gaps).find((gap) => en(gap) === recorded) ?? verbatim(recorded);
}

/** The messages of an ended run that can appear in a change, each in the form that it has there. */
export function messagesOf({ error, reason, fields }: RunState): Phrase[] {
  const absences = Object.values(fields).flatMap((field) =>
    'noValue' in field
      ? phrase(`${noValueMark}${en(field.noValue)})`, `(kein Wert: ${de(field.noValue)})`)
      : [],
  );
  return [error?.message ?? [], reason ?? [], absences].flat();
}

/** Finds a message by what a recording keeps of it. One that has only its English must not hide one that has both. */
export function byEnglish(messages: Phrase[]): Map<unknown, Phrase> {
  const translated = messages.filter((message) => en(message) !== de(message));
  return new Map(translated.map((message) => [en(message), message]));
}

/** Adds `inWords` to each changed value that is one of the messages. */
export function withMessages(changes: Change[], messages: Phrase[]): Change[] {
  const known = byEnglish(messages);
  const withWords = (value: ValueChange): ValueChange => {
    const [before, after] = [known.get(value.before), known.get(value.after)];
    return (before ?? after) ? { ...value, inWords: { before, after } } : value;
  };
  return changes.map((change) =>
    change.type === 'status' || change.type === 'field' || change.type === 'undo'
      ? { ...change, values: change.values.map(withWords) }
      : change,
  );
}
