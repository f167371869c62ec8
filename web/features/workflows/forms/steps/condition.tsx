import { t } from '../../../../ui/language.ts';
import { AddButton, Card, movedUp, Section } from '../parts/groups.tsx';
import { StepLink } from '../parts/links.tsx';
import type { Spot } from '../parts/spot.ts';
import { newTest, Test } from '../parts/test.tsx';

export function ConditionForm({ step }: { step: Spot }) {
  const rules = step.at('rules');
  return (
    <Section
      title={t('Rules', 'Regeln')}
      spot={rules}
      hint={t('The top rule that matches wins.', 'Die oberste zutreffende Regel gilt.')}
    >
      {rules.items.map((rule, index) => (
        <Card
          key={index}
          spot={rule}
          title={t(`Rule ${index + 1}`, `Regel ${index + 1}`)}
          onUp={index ? () => rules.set(movedUp(rules.list, index)) : undefined}
        >
          <Test spot={rule} />
          <StepLink spot={rule.at('next')} label={t('Then go to', 'Dann weiter mit')} without={null} />
        </Card>
      ))}
      <AddButton onClick={() => rules.add(newTest)}>{t('Add a rule', 'Regel hinzufügen')}</AddButton>
      <StepLink spot={step.at('otherwise')} label={t('Otherwise', 'Sonst')} />
    </Section>
  );
}
