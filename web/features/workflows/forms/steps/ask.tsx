import { t } from '../../../../ui/language.ts';
import { DeciderPicks, EscalationFields, ExclusionFields } from '../deciders.tsx';
import { DeclaredFields } from '../parts/declared-fields.tsx';
import { AlsoOffer } from '../parts/field-picker.tsx';
import { Folded, Section } from '../parts/groups.tsx';
import { Duration } from '../parts/inputs.tsx';
import { StepLink } from '../parts/links.tsx';
import { FieldPicks } from '../parts/picks.tsx';
import type { Spot } from '../parts/spot.ts';
import { Template } from '../parts/template.tsx';
import { Properties } from '../parts/value.tsx';

export function AskForm({ step }: { step: Spot }) {
  const answered = Object.keys(step.at('fields').object).map((name) => ({ name }));
  return (
    <>
      <Template
        spot={step.at('title')}
        label={t('Question', 'Frage')}
        hint={t(
          "Shown in the inbox. Without one, the step's name.",
          'Steht im Eingang. Ohne Angabe der Name des Schritts.',
        )}
      />
      <DeciderPicks
        spot={step.at('to')}
        label={t('Who is asked', 'Wer gefragt wird')}
        hint={t(
          'Any one of them answers. Without any, whoever it runs for.',
          'Eine dieser Personen antwortet. Ohne Angabe die Person, der dieser Lauf gehört.',
        )}
      />
      <FieldPicks spot={step.at('show')} label={t('Fields to show beside it', 'Dazu gezeigte Felder')} />
      <DeclaredFields
        isForm
        spot={step.at('fields')}
        label={t('Fields of the answer', 'Felder der Antwort')}
        hint={t(
          'They become fields of the run. A choice alone is shown as buttons.',
          'Daraus werden Felder des Laufs. Eine einzelne Auswahl erscheint als Schaltflächen.',
        )}
      />
      <Folded
        title={t('Exclusion and escalation', 'Ausschluss und Eskalation')}
        spots={[step.at('exclude'), step.at('escalate')]}
      >
        <ExclusionFields terms={step} />
        <EscalationFields terms={step} />
      </Folded>
      <Folded title={t('Time limit', 'Frist')} spots={[step.at('timeoutSeconds'), step.at('onTimeout')]}>
        <Duration
          spot={step.at('timeoutSeconds')}
          label={t('Expires after', 'Läuft ab nach')}
          placeholder={t('Never', 'Nie')}
        />
        <StepLink
          spot={step.at('onTimeout')}
          label={t('If nobody answers in time', 'Wenn niemand rechtzeitig antwortet')}
          without={t('The step fails', 'Der Schritt schlägt fehl')}
        />
      </Folded>
      <Section
        title={t('Also fills', 'Füllt außerdem')}
        spot={step.at('fills')}
        hint={t('Such as who has answered: {{ answer.by }}.', 'Etwa, wer geantwortet hat: {{ answer.by }}.')}
      >
        <AlsoOffer offers={[{ name: 'answer.by' }, ...answered]}>
          <Properties isOfFields spot={step.at('fills')} />
        </AlsoOffer>
      </Section>
    </>
  );
}
