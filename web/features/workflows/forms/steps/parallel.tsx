import { t } from '../../../../ui/language.ts';
import { AddButton, Card, movedUp, Section } from '../parts/groups.tsx';
import { StepLink } from '../parts/links.tsx';
import type { Spot } from '../parts/spot.ts';

export function ParallelForm({ step }: { step: Spot }) {
  const branches = step.at('branches');
  return (
    <Section
      title={t('Branches', 'Zweige')}
      spot={branches}
      hint={t(
        'They run at the same time, and see the fields as they were before. Each ends where a step has no next one. Add their steps with the plus signs in the diagram.',
        'Die Zweige laufen gleichzeitig und sehen die Felder so, wie sie vorher waren. Jeder endet, wo ein Schritt keinen nächsten hat. Schritte fügen Sie mit den Pluszeichen im Diagramm ein.',
      )}
    >
      {branches.items.map((branch, index) => (
        <Card
          key={index}
          spot={branch}
          title={t(`Branch ${index + 1}`, `Zweig ${index + 1}`)}
          onUp={index ? () => branches.set(movedUp(branches.list, index)) : undefined}
        >
          <StepLink spot={branch} label={t('First step', 'Erster Schritt')} without={null} />
        </Card>
      ))}
      <AddButton onClick={() => branches.add('')}>{t('Add a branch', 'Zweig hinzufügen')}</AddButton>
    </Section>
  );
}
