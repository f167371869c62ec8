import { isJsonObject } from '../../../../../schemas/json.ts';
import { t } from '../../../../ui/language.ts';
import { Choice } from '../parts/inputs.tsx';
import { StepLink } from '../parts/links.tsx';
import { Spot } from '../parts/spot.ts';

/** A list and a `parallel` step fail by their parts. */
function wordsFor(step: Spot): { hint?: string; goOn: string } {
  if (step.at('kind').text === 'parallel') {
    return {
      hint: t(
        'One failed branch fails the step, once all have ended. A retry continues just the failed branches.',
        'Ein fehlgeschlagener Zweig lässt den Schritt fehlschlagen, sobald alle beendet sind. Eine Wiederholung setzt nur die fehlgeschlagenen fort.',
      ),
      goOn: t('Go on, even if branches have failed', 'Fortfahren, auch wenn Zweige fehlschlagen'),
    };
  }
  if (step.at('each').value === undefined)
    return { goOn: t('Go on without its values', 'Ohne seine Werte fortfahren') };
  return {
    hint: t(
      'One failed item fails the step, once all have ended. A retry continues just the failed items.',
      'Ein fehlgeschlagener Eintrag lässt den Schritt fehlschlagen, sobald alle beendet sind. Eine Wiederholung setzt nur die fehlgeschlagenen fort.',
    ),
    goOn: t('Go on, even if items have failed', 'Fortfahren, auch wenn Einträge fehlschlagen'),
  };
}

/** What a run does when this step fails. */
export function OnFailure({ step }: { step: Spot }) {
  const onFailure = step.at('onFailure');
  const hasPath = isJsonObject(onFailure.value);
  const { hint, goOn } = wordsFor(step);
  return (
    <>
      <Choice
        spot={hasPath ? new Spot('next', onFailure.set, onFailure.path) : onFailure}
        label={t('If it fails', 'Wenn er fehlschlägt')}
        hint={hint}
        fallback="fail"
        options={[
          ['fail', t('The run fails', 'Der Lauf schlägt fehl')],
          ['continue', goOn],
          ['next', t('Go on at another step', 'Bei einem anderen Schritt fortfahren')],
        ]}
        onChange={(chosen) => onFailure.set(chosen === 'next' ? {} : chosen)}
      />
      {hasPath && (
        <StepLink
          spot={onFailure.at('next')}
          label={t('Step after a failure', 'Schritt nach einem Fehler')}
          hint={t(
            'There, {{ failure.message }} says what went wrong.',
            'Dort sagt {{ failure.message }}, was schiefgegangen ist.',
          )}
          without={null}
        />
      )}
    </>
  );
}
