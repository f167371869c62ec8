import { Check, X } from 'lucide-react';
import { useId, type ReactNode } from 'react';
import { IconButton } from '../../ui/button.tsx';
import { t } from '../../ui/language.ts';
import { Badge } from '../../ui/notice.tsx';
import { Failed } from '../../ui/states.tsx';
import styles from './guide.module.css';
import { useRemembered } from './memory.ts';
import { useProgress } from './progress.ts';
import { ApprovalStep, ExampleStep, ModelStep, RunStep, WrittenStep } from './steps.tsx';

interface Step {
  title: string;
  isDone: boolean;
  isSkipped?: boolean;
  /** Shown while it is the next thing to do. */
  content?: ReactNode;
}

export default function Guide({ onClose }: { onClose: () => void }) {
  const titleId = useId();
  const [skipsModel, skipModel] = useRemembered('model-skipped');
  const { data, error } = useProgress();
  if (!data) return <Failed error={error} />;
  const { model, isFirstTaken, installed, run, open, written } = data;
  const hasModel = !!model?.hasPassedCheck;
  const steps: Step[] = [
    {
      title: t('Add a model', 'Modell hinzufügen'),
      isDone: hasModel,
      isSkipped: !hasModel && (skipsModel || !!installed || !!run),
    },
    {
      title: t('Set up an example', 'Beispiel einrichten'),
      isDone: !!(installed ?? open ?? written),
      content: <ExampleStep isTaken={isFirstTaken} />,
    },
    {
      title: t('Start a run', 'Lauf starten'),
      isDone: !!(open ?? written),
      content: installed && <RunStep {...installed} ended={run} />,
    },
    {
      title: t('Approve it', 'Freigeben'),
      isDone: !!written,
      content: open && <ApprovalStep run={open} />,
    },
    {
      title: t('See what was written', 'Ansehen, was geschrieben wurde'),
      isDone: false,
      content: written && <WrittenStep {...written} onClose={onClose} />,
    },
  ];
  const next = steps.findIndex(({ isDone, isSkipped }) => !isDone && !isSkipped);
  return (
    <section className="panel stack" aria-labelledby={titleId}>
      <div className="row apart">
        <h2 id={titleId}>{t('Your first approved run', 'Ihr erster freigegebener Lauf')}</h2>
        <IconButton icon={X} label={t('Close the guide', 'Einführung schließen')} onClick={onClose} />
      </div>
      <Failed error={error} />
      <ol className={styles.steps}>
        {steps.map(({ title, isDone, isSkipped, content }, index) => (
          <li key={title} data-done={isDone} aria-current={index === next ? 'step' : undefined}>
            <span aria-hidden>{isDone ? <Check /> : index + 1}</span>
            <div className="stack tight">
              <div className="row">
                <h3>{title}</h3>
                {isDone && <span className="unseen">{t('Done', 'Erledigt')}</span>}
                {isSkipped && <Badge>{t('Skipped', 'Übersprungen')}</Badge>}
              </div>
              {/* It stays mounted, so that its dialog still shows the check that has completed the step. */}
              {index === 0 && <ModelStep model={model} isNext={next === 0} onSkip={skipModel} />}
              {index === next && content}
            </div>
          </li>
        ))}
      </ol>
    </section>
  );
}
