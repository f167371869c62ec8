import { useState } from 'react';
import { useSearchParams } from 'wouter';
import type { Json } from '../../../schemas/json.ts';
import { mergeResults, resultWith } from '../../../schemas/runs/given-result.ts';
import type { Interruption, NeededValue } from '../../../schemas/runs/waits.ts';
import { path, send } from '../../api/client.ts';
import { useChange } from '../../api/queries.ts';
import { FormDialog } from '../../ui/dialog.tsx';
import { Checkbox, TextArea, TextInput } from '../../ui/fields.tsx';
import { t } from '../../ui/language.ts';
import { Value } from '../value.tsx';
import { resultIn, valueIn } from './result.ts';

/** What a person says of a write: that it arrived, that it did not, or only what its result was. */
export type Verdict = 'done' | 'not_done' | 'result';

const texts: Record<Verdict, { title: string; action: string; effect: string }> = {
  done: {
    title: t('It arrived', 'Es ist angekommen'),
    action: t('Go on without sending', 'Ohne Senden fortfahren'),
    effect: t(
      'Nothing is sent again, and the run goes on.',
      'Nichts wird erneut gesendet, und der Lauf geht weiter.',
    ),
  },
  not_done: {
    title: t('It is not there', 'Es ist nicht da'),
    action: t('Send it again', 'Erneut senden'),
    effect: t(
      'Stellwerk waits until the first try can no longer arrive, and then sends it again. If it is there after all, it will be there twice.',
      'Stellwerk wartet, bis der erste Versuch nicht mehr ankommen kann, und sendet dann erneut. Ist es doch da, gibt es das danach doppelt.',
    ),
  },
  result: {
    title: t('What the other system shows', 'Was das andere System zeigt'),
    action: t('Go on', 'Fortfahren'),
    effect: t('The run goes on with these values.', 'Der Lauf geht mit diesen Werten weiter.'),
  },
};

/** The page behind a mail's link leads here with `?verdict=…&for=ID`. That opens the dialog, and decides nothing. */
export function useLinkedVerdict({ id, write, written }: Interruption): Verdict | undefined {
  const [query] = useSearchParams();
  if (query.get('for') !== id) return undefined;
  const verdict = query.get('verdict');
  if (write && (verdict === 'done' || verdict === 'not_done')) return verdict;
  return written && verdict === 'result' ? verdict : undefined;
}

interface Props {
  run: string;
  id?: string;
  verdict: Verdict;
  needs?: NeededValue[];
  onClose: () => void;
}

export function VerdictDialog({ run, id, verdict, needs = [], onClose }: Props) {
  const [typed, setTyped] = useState('');
  const [values, setValues] = useState<Partial<Record<string, string>>>({});
  const [isSure, setSure] = useState(false);
  const result = needs.reduce<Json | undefined>((known, need) => {
    const value = valueIn(values[need.name] ?? '');
    return value === undefined ? known : mergeResults(known, resultWith(need.path, value));
  }, resultIn(typed));
  const outcome = verdict === 'result' ? undefined : verdict;
  const settling = useChange(
    () => send('POST', path`/runs/${run}/resume`, { body: { interruption: id, outcome, result } }),
    '/runs',
    '/inbox',
  );
  const { title, action, effect } = texts[verdict];
  return (
    <FormDialog title={title} action={action} change={settling} onClose={onClose}>
      <p>{effect}</p>
      {outcome && (
        <Checkbox
          required
          label={t('I have looked in the other system', 'Ich habe im anderen System nachgesehen')}
          value={isSure}
          onChange={setSure}
        />
      )}
      {verdict !== 'not_done' &&
        needs.map(({ name }) => (
          <TextInput
            key={name}
            required={verdict === 'result' && needs.length === 1}
            label={name.replace(/^result\./, '')}
            hint={t(
              'A later step needs this. Until it has a value, the run waits.',
              'Ein späterer Schritt braucht das. Solange der Wert fehlt, wartet der Lauf.',
            )}
            value={values[name] ?? ''}
            onChange={(text) => setValues({ ...values, [name]: text })}
          />
        ))}
      {verdict === 'done' && (
        <TextArea
          label={
            needs.length > 0
              ? t('Further values (optional)', 'Weitere Werte (optional)')
              : t('What the other system shows (optional)', 'Was das andere System zeigt (optional)')
          }
          placeholder={needs.length > 0 ? undefined : 'id: B-17'}
          hint={t(
            'One "name: value" a line, or JSON. Without it, fields that come from the answer get no value.',
            'Ein „Name: Wert“ je Zeile, oder JSON. Ohne Angabe bleiben Felder aus der Antwort ohne Wert.',
          )}
          value={typed}
          onChange={setTyped}
        />
      )}
      {typed.trim() !== '' && result !== undefined && (
        <div className="panel">
          <Value value={result} />
        </div>
      )}
    </FormDialog>
  );
}
