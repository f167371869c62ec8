import { useState } from 'react';
import { Select } from '../../../../ui/fields.tsx';
import { t } from '../../../../ui/language.ts';
import { Duration } from '../parts/inputs.tsx';
import type { Spot } from '../parts/spot.ts';
import { Template } from '../parts/template.tsx';

export function WaitForm({ step }: { step: Spot }) {
  const [seconds, until] = [step.at('seconds'), step.at('until')];
  const [chosen, choose] = useState(until.value === undefined ? 'seconds' : 'until');
  const mode = ['until', 'seconds'].find((key) => step.at(key).value !== undefined) ?? chosen;
  return (
    <>
      <Select
        label={t('Wait', 'Warten')}
        options={[
          ['seconds', t('For a while', 'Eine Weile')],
          ['until', t('Until a time', 'Bis zu einem Zeitpunkt')],
        ]}
        value={mode}
        onChange={(next) => {
          choose(next);
          step.change({ [mode]: undefined });
        }}
      />
      {(mode === 'seconds' || seconds.value !== undefined) && (
        <Duration spot={seconds} label={t('Duration', 'Dauer')} />
      )}
      {mode === 'until' && (
        <Template
          spot={until}
          label={t('Until', 'Bis')}
          hint={t(
            "A field, or such as 2027-04-03 09:00, in the workflow's time zone.",
            'Ein Feld oder etwa 2027-04-03 09:00, in der Zeitzone des Workflows.',
          )}
        />
      )}
    </>
  );
}
