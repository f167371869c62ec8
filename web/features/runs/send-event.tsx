import { useMemo, useState } from 'react';
import { keysReadOfEvent } from '../../../compiler/event-keys.ts';
import { readNumber } from '../../../compiler/values/numbers.ts';
import { isJsonObject, own, parseForeignJson, stringifyJson, type Json } from '../../../schemas/json.ts';
import type { AwaitedEvent } from '../../../schemas/runs/sent-events.ts';
import { capitalized, inWords } from '../../../schemas/waits/names.ts';
import { send } from '../../api/client.ts';
import { newIdempotencyKey } from '../../api/idempotency.ts';
import { useChange } from '../../api/queries.ts';
import { Button } from '../../ui/button.tsx';
import { FormDialog } from '../../ui/dialog.tsx';
import { TextArea, TextInput } from '../../ui/fields.tsx';
import { read, t } from '../../ui/language.ts';

/** Undefined if the text is no JSON. */
function readData(text: string): Json | undefined {
  try {
    return parseForeignJson(text.trim() || '{}');
  } catch {
    return undefined;
  }
}

/** Digits with a leading zero are a reference or a postcode, and stay text. */
function readTyped(text: string): Json {
  if (text === 'true' || text === 'false') return text === 'true';
  const reading = /^-?(?!0\d)\d[\d.,]*$/.test(text) && readNumber(text);
  return reading && 'value' in reading ? reading.value : text;
}

/** A reference such as 2024.10 looks like a number too, so the sender sees what becomes of it. */
function changeOf(text: string): string | undefined {
  const value = readTyped(text.trim());
  const sent = stringifyJson(value);
  if (typeof value === 'string' || sent === text.trim()) return undefined;
  return t(
    `Sent as the number ${sent}. To send it as text, enter the data as JSON.`,
    `Wird als Zahl ${sent.replace('.', ',')} gesendet. Als Text senden Sie den Wert über die JSON-Eingabe.`,
  );
}

/** An event cannot be taken back, so an amount such as 1.250 is asked about before it is sent. */
function ambiguityOf(text: string): string | undefined {
  const reading = /^-?\d{1,3}[.,]\d{3}$/.test(text.trim()) && readNumber(text);
  return reading && 'problem' in reading ? read(reading.problem) : undefined;
}

interface SendEventProps {
  event: AwaitedEvent;
  subject: string;
  step: string;
  definition?: Json;
  onClose: () => void;
}

/** Asks for the values that the workflow reads of the event. Where it cannot know them, it takes JSON. */
export default function SendEvent({ event, subject, step, definition, onClose }: SendEventProps) {
  const keys = useMemo(
    () => (isJsonObject(definition) ? keysReadOfEvent(definition, step) : undefined),
    [definition, step],
  );
  const [typed, setTyped] = useState<Record<string, string>>({});
  const [text, setText] = useState<string>();
  // One key for as long as the dialog is open, so that sending again after a lost answer sends no second event.
  const [idempotencyKey] = useState(newIdempotencyKey);
  const isJson = !keys || text !== undefined;
  const given = Object.entries(typed).filter(([, value]) => value.trim());
  const data = isJson
    ? readData(text ?? '')
    : Object.fromEntries(given.map(([name, value]) => [name, readTyped(value.trim())]));
  const sending = useChange(
    () =>
      send('POST', '/events', { body: { ...event, data }, headers: { 'Idempotency-Key': idempotencyKey } }),
    '/runs',
  );
  return (
    <FormDialog
      title={t(`Send the event ${subject}?`, `Ereignis ${subject} senden?`)}
      action={t('Send', 'Senden')}
      change={sending}
      isIncomplete={data === undefined || (!isJson && Object.values(typed).some(ambiguityOf))}
      onClose={onClose}
    >
      <p>
        {t(
          'This run goes on as if the event had been reported, and so does every other run of yours that waits for it. That cannot be taken back.',
          'Dieser Lauf geht weiter, als wäre das Ereignis gemeldet worden, ebenso jeder andere Ihrer Läufe, der darauf wartet. Das lässt sich nicht zurücknehmen.',
        )}
      </p>
      {keys?.map(
        ({ name, isRequired }) =>
          !isJson && (
            <TextInput
              key={name}
              required={isRequired}
              label={
                <>
                  {capitalized(inWords(name))}{' '}
                  {!isRequired && <span className="soft">({t('optional', 'optional')})</span>}
                </>
              }
              hint={changeOf(own(typed, name) ?? '')}
              problem={ambiguityOf(own(typed, name) ?? '')}
              value={own(typed, name) ?? ''}
              onChange={(value) => setTyped({ ...typed, [name]: value })}
            />
          ),
      )}
      {isJson ? (
        <TextArea
          isCode
          rows={3}
          label={t('Data', 'Daten')}
          placeholder={'{ "amount": 250 }'}
          hint={t(
            'The values that later steps read from the event, as JSON. Leave it empty if they need none.',
            'Die Werte, die spätere Schritte aus dem Ereignis lesen, als JSON. Leer lassen, wenn sie keine brauchen.',
          )}
          problem={
            data === undefined
              ? t(
                  'This is not valid JSON yet. Write it like { "amount": 250 }.',
                  'Das ist noch kein gültiges JSON. Schreiben Sie etwa { "amount": 250 }.',
                )
              : undefined
          }
          value={text ?? ''}
          onChange={setText}
        />
      ) : (
        <div>
          <Button onClick={() => setText(stringifyJson(data ?? {}))}>
            {t('Enter data as JSON', 'Daten als JSON eingeben')}
          </Button>
        </div>
      )}
    </FormDialog>
  );
}
