import { Link } from 'wouter';
import { path } from '../../api/client.ts';
import { Button, LinkButton } from '../../ui/button.tsx';
import { t } from '../../ui/language.ts';
import { Notice } from '../../ui/notice.tsx';
import { Page } from '../../ui/page.tsx';
import { Failed, Loaded } from '../../ui/states.tsx';
import { objectOf } from '../../../compiler/outline/loose.ts';
import { captionOfStep, captionOfTrigger } from '../graph/captions.ts';
import { stepsOf } from '../graph/exits.ts';
import { kindOf } from '../workflows/step-kinds.ts';
import { Advice } from './advice.tsx';
import { startsByItself } from './definitions.ts';
import styles from './examples.module.css';
import { findExample, type Example } from './library.ts';
import { NeedList } from './needs.tsx';
import { SampleForm } from './sample-form.tsx';
import { useSetUp } from './set-up.ts';
import { comesAlong, useStandings, type Standing } from './use-needs.ts';

export function ExamplePage({ example }: { example: Example }) {
  return (
    <Page
      title={example.title}
      description={example.sentence}
      back={{ to: '/examples', label: t('Examples', 'Beispiele') }}
    >
      <Loaded query={useStandings()}>
        {(standingOf) => (
          <div className={styles.columns}>
            <div className="stack">
              <section className="panel stack">
                <h2>{t('What it needs', 'Voraussetzungen')}</h2>
                <NeedList needs={standingOf(example).needs} />
                <WithTables example={example} standing={standingOf(example)} />
                <SetUp example={example} standing={standingOf(example)} />
              </section>
              <Advice example={example} />
              <TryIt example={example} standing={standingOf(example)} />
            </div>
            <Steps example={example} />
          </div>
        )}
      </Loaded>
    </Page>
  );
}

interface Props {
  example: Example;
  standing: Standing;
}

function WithTables({ example, standing: { needs } }: Props) {
  const other = findExample(example.withTables);
  if (!other || needs.every((need) => need.isThere || comesAlong(need))) return null;
  return (
    <p className="soft">
      {t('To try it without an ERP:', 'Zum Ausprobieren ohne ERP:')}{' '}
      <Link href={path`/examples/${other.key}`}>{other.title}</Link>
    </p>
  );
}

function SetUp({ example, standing: { needs, workflow, installation, namesakes } }: Props) {
  const setUp = useSetUp(example);
  const isComplete = installation && needs.filter(comesAlong).every(({ isThere }) => isThere);
  const missing = needs.filter((need) => !need.isThere && !comesAlong(need)).map(({ title }) => title);
  return (
    <>
      {namesakes.map(({ key, name }) => (
        <Notice key={key} tone="warn">
          {t(
            `Your workspace's workflow "${name}" has the key "${key}", and is used in place of the example's. If it is no copy of the example, a try starts real work.`,
            `Der Workflow „${name}“ in Ihrem Arbeitsbereich hat den Schlüssel „${key}“ und wird anstelle des Beispiels verwendet. Ist er keine Kopie davon, löst ein Versuch echte Arbeit aus.`,
          )}
        </Notice>
      ))}
      {!workflow && (
        <p className="soft">
          {t(
            'This adds the workflow and what comes with it, publishes it and installs it for you. Nothing is overwritten.',
            'Der Workflow wird mit allem, was dazugehört, angelegt, veröffentlicht und für Sie installiert. Nichts wird überschrieben.',
          )}
        </p>
      )}
      {workflow?.version === null && !setUp.isPending && (
        <Notice tone="warn" title={t('It is still a draft', 'Der Workflow ist noch ein Entwurf')}>
          {missing.length > 0
            ? t(
                `Missing: ${missing.join(', ')}. Add that above, and finish setting it up.`,
                `Es fehlt: ${missing.join(', ')}. Fügen Sie das oben hinzu, und schließen Sie die Einrichtung ab.`,
              )
            : t(
                'Finish setting it up. If you have changed it, publish it in the builder, which also shows its problems.',
                'Schließen Sie die Einrichtung ab. Haben Sie ihn geändert, veröffentlichen Sie ihn im Editor, der auch seine Probleme zeigt.',
              )}
        </Notice>
      )}
      {installation && missing.length > 0 && (
        <Notice
          tone="warn"
          title={t('Some of its steps cannot run yet', 'Einige Schritte können noch nicht laufen')}
        >
          {t(`Missing: ${missing.join(', ')}.`, `Es fehlt: ${missing.join(', ')}.`)}
        </Notice>
      )}
      {installation?.paused && startsByItself(example.definition) && (
        <Notice title={t('It is installed, and paused', 'Der Workflow ist installiert und pausiert')}>
          {t(
            'It starts by itself once you end the pause on its page.',
            'Er startet von selbst, sobald Sie auf seiner Seite die Pause beenden.',
          )}
        </Notice>
      )}
      <Failed error={setUp.error} />
      <div className="row">
        {!isComplete && (
          <Button look="primary" isBusy={setUp.isPending} onClick={() => setUp.mutate()}>
            {workflow
              ? t('Finish setting it up', 'Einrichtung abschließen')
              : t('Use this example', 'Dieses Beispiel verwenden')}
          </Button>
        )}
        {workflow && (
          <>
            <LinkButton to={path`/workflows/${example.key}`}>
              {t('Open the workflow', 'Workflow öffnen')}
            </LinkButton>
            <LinkButton to={path`/workflows/${example.key}/edit`}>{t('Edit', 'Bearbeiten')}</LinkButton>
          </>
        )}
      </div>
    </>
  );
}

function TryIt({ example, standing: { installation } }: Props) {
  if (!installation || !(example.sample ?? example.sampleInvoice)) return null;
  return (
    <section className="panel stack">
      <h2>{t('Try it', 'Ausprobieren')}</h2>
      <SampleForm example={example} installation={installation} />
    </section>
  );
}

function Steps({ example: { definition } }: { example: Example }) {
  const captions = [
    captionOfTrigger(objectOf(definition.trigger)),
    ...stepsOf(definition).map((step) => ({ ...captionOfStep(step), detail: kindOf(step)?.title })),
  ];
  return (
    <section className="panel stack">
      <h2>{t('Its steps', 'Die Schritte')}</h2>
      <ol className={styles.lines}>
        {captions.map(({ icon: Icon, title, detail }, index) => (
          <li key={index}>
            <Icon aria-hidden />
            <span>{title}</span>
            <span className="soft">{detail}</span>
          </li>
        ))}
      </ol>
    </section>
  );
}
