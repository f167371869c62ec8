import { createElement, use } from 'react';
import { t } from '../../../../ui/language.ts';
import { exitsOf } from '../../../graph/exits.ts';
import { parallelStepsOf } from '../../../graph/joins.ts';
import { exitsOfStep, stepKinds } from '../../step-kinds.ts';
import { Folded } from '../parts/groups.tsx';
import { Amount, Choice, Name, Text } from '../parts/inputs.tsx';
import { IsInBranch, StepLink, StepOptions, stepOptionsOf } from '../parts/links.tsx';
import { Offered, offersAt, offersIn } from '../parts/offered.ts';
import styles from '../parts/parts.module.css';
import { useNotes } from '../parts/problems.tsx';
import type { Spot } from '../parts/spot.ts';
import { renameStep } from '../rename-step.ts';
import { useTools } from '../tool-picker.tsx';
import { useEvents } from '../triggers/event.tsx';
import { OnFailure } from './on-failure.tsx';

/** The form of each kind. The builder waits for all of them as it opens, so that editing needs no network. */
export const stepForms = Promise.all(
  Object.entries(stepKinds).map(async ([kind, { loadForm }]) => [kind, await loadForm()] as const),
).then((forms) => new Map(forms));

export function StepForm({ workflow, index }: { workflow: Spot; index: number }) {
  const [steps, definition] = [workflow.at('steps'), workflow.object];
  const step = steps.at(index);
  const [kind, id] = [step.at('kind'), step.at('id')];
  const form = use(stepForms).get(kind.text);
  const { data: tools } = useTools();
  const event = useEvents().data?.find(({ name }) => name === workflow.at('trigger').at('event').text);
  const offers = [
    ...offersAt(definition, index, tools ?? []),
    ...offersIn('event', event?.output ?? {}, true),
  ];
  const options = stepOptionsOf(steps);
  return (
    <Offered value={offers}>
      <IsInBranch value={parallelStepsOf(exitsOf(definition)).get(index) !== undefined}>
        <StepOptions value={options}>
          <div className={styles.pair}>
            <Text spot={step.at('name')} label={t('Name', 'Name')} placeholder={id.text} />
            <Name
              label={t('Id', 'ID')}
              {...useNotes(id)}
              name={id.text}
              taken={options.map(([each]) => each)}
              onRename={(to) => workflow.set(renameStep(definition, index, to))}
            />
          </div>
          {form ? (
            createElement(form, { step, workflow })
          ) : (
            <Choice
              spot={kind}
              label={t('Kind', 'Art')}
              options={Object.entries(stepKinds).map(([key, { title }]) => [key, title])}
            />
          )}
          {exitsOfStep(step.object).some(({ type }) => type === 'next') && (
            <div className={styles.section}>
              <StepLink spot={step.at('next')} label={t('Next step', 'Nächster Schritt')} />
            </div>
          )}
          <Folded
            title={t('Failures and loops', 'Fehler und Schleifen')}
            spots={[step.at('onFailure'), step.at('maxVisits')]}
          >
            <OnFailure step={step} />
            <Amount
              spot={step.at('maxVisits')}
              label={t('Most visits in one run', 'Höchstzahl der Durchgänge je Lauf')}
              placeholder="25"
            />
          </Folded>
        </StepOptions>
      </IsInBranch>
    </Offered>
  );
}
