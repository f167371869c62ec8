import { t } from '../../../../ui/language.ts';
import { Flag } from '../parts/inputs.tsx';
import type { Spot } from '../parts/spot.ts';
import { Value } from '../parts/value.tsx';

export function OutputForm({ step }: { step: Spot }) {
  return (
    <>
      <Value isKept spot={step.at('value')} label={t('Result', 'Ergebnis')} />
      <Flag
        spot={step.at('fail')}
        label={t('Fail the run, with this as the message', 'Den Lauf mit dieser Meldung fehlschlagen lassen')}
      />
    </>
  );
}
