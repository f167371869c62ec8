import { t } from '../../../../ui/language.ts';
import { Section } from '../parts/groups.tsx';
import type { Spot } from '../parts/spot.ts';
import { Properties } from '../parts/value.tsx';

export function SetForm({ step }: { step: Spot }) {
  return (
    <Section
      title={t('Fills', 'Füllt')}
      spot={step.at('fills')}
      hint={t(
        'All see the fields as they were before this step.',
        'Alle sehen die Felder so, wie sie vor diesem Schritt waren.',
      )}
    >
      <Properties isOfFields spot={step.at('fills')} />
    </Section>
  );
}
