import type { JsonObject } from '../json.ts';
import type { NeededValue } from '../runs/waits.ts';
import type { WaitAction, WaitField, WaitFields } from './description.ts';
import { translatorFor, type Reader, type Translate } from './reader.ts';

// What a person can say about a write: that it arrived, that it did not, or only what its result was.

interface StoppedWrite {
  id?: string;
  run: string;
  needs?: NeededValue[];
}

/** The request names the interruption, so that what is said of one write cannot fall on a later one. */
function resuming({ id, run }: StoppedWrite, body: JsonObject = {}): WaitAction['sends'] {
  return { verb: 'resume', target: run, body: id ? { interruption: id, ...body } : body };
}

function neededFields(needs: NeededValue[], required: boolean, t: Translate): WaitFields {
  const fieldOf = ({ name, path }: NeededValue): WaitField => ({
    type: 'text',
    label: name.replace(/^result\./, ''),
    description: t(
      'A later step needs this. Until it has a value, the run waits.',
      'Ein späterer Schritt braucht das. Solange der Wert fehlt, wartet der Lauf.',
    ),
    required,
    path: ['result', ...path],
    reads: 'value',
  });
  return Object.fromEntries(needs.map((need) => [need.name, fieldOf(need)]));
}

function wholeResultField(hasNeeds: boolean, t: Translate): WaitField {
  return {
    type: 'text',
    label: hasNeeds
      ? t('Further values', 'Weitere Werte')
      : t('What the other system shows', 'Was das andere System zeigt'),
    description: t(
      'One "name: value" a line, or JSON. Without it, fields that come from the answer get no value.',
      'Ein „Name: Wert“ je Zeile, oder JSON. Ohne Angabe bleiben Felder aus der Antwort ohne Wert.',
    ),
    example: hasNeeds ? undefined : 'id: B-17',
    required: false,
    multiline: true,
    path: ['result'],
    reads: 'result',
  };
}

/** Neither answer is the primary one, since only a look into the other system can tell. */
export function doubtActions(write: StoppedWrite, reader: Reader): WaitAction[] {
  const t = translatorFor(reader);
  const { needs = [] } = write;
  const pledge = t('I have looked in the other system', 'Ich habe im anderen System nachgesehen');
  return [
    {
      name: 'done',
      label: t('Yes, it arrived', 'Ja, es ist angekommen'),
      look: 'plain',
      sends: resuming(write, { outcome: 'done' }),
      fields: { ...neededFields(needs, false, t), wholeResult: wholeResultField(needs.length > 0, t) },
      confirmation: {
        title: t('It arrived', 'Es ist angekommen'),
        effect: t(
          'Nothing is sent again, and the run goes on.',
          'Nichts wird erneut gesendet, und der Lauf geht weiter.',
        ),
        label: t('Go on without sending', 'Ohne Senden fortfahren'),
        pledge,
      },
    },
    {
      name: 'not_done',
      label: t('No, it is not there', 'Nein, es ist nicht da'),
      look: 'plain',
      sends: resuming(write, { outcome: 'not_done' }),
      fields: {},
      confirmation: {
        title: t('It is not there', 'Es ist nicht da'),
        effect: t(
          'Stellwerk waits until the first try can no longer arrive, and then sends it again. If it is there after all, it will be there twice.',
          'Stellwerk wartet, bis der erste Versuch nicht mehr ankommen kann, und sendet dann erneut. Ist der Eintrag doch da, gibt es ihn danach doppelt.',
        ),
        label: t('Send it again', 'Erneut senden'),
        pledge,
        isRisky: true,
      },
    },
  ];
}

export function resultAction(write: StoppedWrite, reader: Reader): WaitAction {
  const t = translatorFor(reader);
  const { needs = [] } = write;
  return {
    name: 'result',
    label: t('Enter the values', 'Werte eingeben'),
    look: 'primary',
    sends: resuming(write),
    // Of several values, some may be given now and the rest later.
    fields: neededFields(needs, needs.length === 1, t),
    confirmation: {
      title: t('What the other system shows', 'Was das andere System zeigt'),
      effect: t('The run goes on with these values.', 'Der Lauf geht mit diesen Werten weiter.'),
      label: t('Go on', 'Fortfahren'),
    },
  };
}
