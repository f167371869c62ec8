import { Checkbox } from '../../../../ui/fields.tsx';
import { t } from '../../../../ui/language.ts';
import { ResultField } from '../parts/field-name.tsx';
import { AlsoOffer } from '../parts/field-picker.tsx';
import { Section } from '../parts/groups.tsx';
import { Amount } from '../parts/inputs.tsx';
import type { Spot } from '../parts/spot.ts';
import { Template } from '../parts/template.tsx';
import { Properties, Value } from '../parts/value.tsx';
import { useCallee, WorkflowChoice } from './callee.tsx';

export function CallForm({ step }: { step: Spot }) {
  const [input, each] = [step.at('input'), step.at('each')];
  const { form } = useCallee(step.at('workflow').text);
  const [isRepeated, isWhole] = [each.value !== undefined, typeof input.value === 'string'];
  return (
    <>
      <WorkflowChoice spot={step.at('workflow')} />
      <Checkbox
        role="switch"
        label={t('Once for each item of a list', 'Einmal je Eintrag einer Liste')}
        value={isRepeated}
        onChange={(isOn) => step.change(isOn ? { each: '' } : { each: undefined, concurrency: undefined })}
      />
      {isRepeated && (
        <>
          <Value isKept spot={each} label={t('List', 'Liste')} schema={{ type: ['string', 'array'] }} />
          <Amount
            spot={step.at('concurrency')}
            label={t('Items at a time', 'Einträge gleichzeitig')}
            placeholder="5"
          />
        </>
      )}
      <AlsoOffer offers={isRepeated ? [{ name: 'item' }] : []}>
        {isWhole ? (
          <Template spot={input} label={t('Input', 'Eingabe')} onChange={input.set} />
        ) : (
          <Section title={t('Input', 'Eingabe')} spot={input}>
            <Properties spot={input} schema={form} />
          </Section>
        )}
      </AlsoOffer>
      <Checkbox
        label={t('One field holds the whole input', 'Ein Feld enthält die ganze Eingabe')}
        value={isWhole}
        onChange={(isOn) => input.set(isOn ? (isRepeated ? '{{ item }}' : '') : undefined)}
      />
      <ResultField spot={step.at('into')} label={t('Field for its result', 'Feld für das Ergebnis')} />
    </>
  );
}
