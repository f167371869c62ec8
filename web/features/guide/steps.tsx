import { useState } from 'react';
import { Link, useLocation } from 'wouter';
import { textOf } from '../../../compiler/outline/loose.ts';
import type { Model } from '../../../schemas/models/providers.ts';
import type { Run } from '../../../schemas/runs/run.ts';
import { path } from '../../api/client.ts';
import { Button, LinkButton } from '../../ui/button.tsx';
import { t } from '../../ui/language.ts';
import { Notice } from '../../ui/notice.tsx';
import { Failed } from '../../ui/states.tsx';
import { firstExample } from '../examples/entries.ts';
import { findExample, type Example } from '../examples/library.ts';
import { SampleForm } from '../examples/sample-form.tsx';
import { useSetUp } from '../examples/set-up.ts';
import { AddModel } from '../workspace/add-model.tsx';
import { CheckDialog } from '../workspace/provider-check.tsx';
import type { Progress } from './progress.ts';

export function ModelStep({ model, isNext, onSkip }: { model?: Model; isNext: boolean; onSkip: () => void }) {
  const [dialog, setDialog] = useState<'add' | 'check'>();
  const onClose = () => setDialog(undefined);
  return (
    <>
      {isNext && (
        <>
          <p className="soft">
            {model
              ? t(
                  `${model.id} has not passed its check yet.`,
                  `${model.id} hat die Prüfung noch nicht bestanden.`,
                )
              : t(
                  "A model reads documents and answers in chats. You need a provider's API key for it. Your first run works without one.",
                  'Ein Modell liest Dokumente und antwortet im Chat. Dafür brauchen Sie den API-Schlüssel eines Anbieters. Ihr erster Lauf geht auch ohne.',
                )}
          </p>
          <div className="row">
            {model && (
              <Button look="primary" onClick={() => setDialog('check')}>
                {t('Check the model', 'Modell prüfen')}
              </Button>
            )}
            {model && model.provider !== 'environment' ? (
              <LinkButton to="/workspace/models">{t('Change it', 'Ändern')}</LinkButton>
            ) : (
              <Button look={model ? 'plain' : 'primary'} onClick={() => setDialog('add')}>
                {t('Choose a provider', 'Anbieter wählen')}
              </Button>
            )}
            <Button onClick={onSkip}>{t('Skip for now', 'Vorerst überspringen')}</Button>
          </div>
        </>
      )}
      {dialog === 'add' && <AddModel onClose={onClose} />}
      {dialog === 'check' && model && <CheckDialog startsAtOnce model={model} onClose={onClose} />}
    </>
  );
}

/** If its key is taken, it leads to the example's page, which warns of that. */
export function ExampleStep({ isTaken }: { isTaken: boolean }) {
  const example = findExample(firstExample) as Example;
  const [setUp, [, navigate]] = [useSetUp(example), useLocation()];
  const openPage = () => navigate(path`/examples/${example.key}`);
  const onSuccess = (isInstalled: boolean) => {
    if (!isInstalled) openPage();
  };
  return (
    <>
      <p className="soft">
        <strong>{example.title}:</strong> {example.sentence}
      </p>
      <Failed error={setUp.error} />
      <div className="row">
        <Button
          look="primary"
          isBusy={setUp.isPending}
          onClick={() => (isTaken ? openPage() : setUp.mutate(undefined, { onSuccess }))}
        >
          {t('Use this example', 'Dieses Beispiel verwenden')}
        </Button>
        <LinkButton to="/examples">{t('Browse all examples', 'Alle Beispiele ansehen')}</LinkButton>
      </div>
    </>
  );
}

const runLink = ({ id }: Run) => <Link href={path`/runs/${id}`}>{t('Open the run', 'Lauf öffnen')}</Link>;

export function RunStep({ ended, ...installed }: NonNullable<Progress['installed']> & { ended?: Run }) {
  const { title } = installed.example;
  return (
    <>
      {ended && (
        <Notice action={runLink(ended)}>
          {t(
            'Your last run has ended without an approved write. Try it once more.',
            'Ihr letzter Lauf endete ohne freigegebenen Schreibzugriff. Versuchen Sie es noch einmal.',
          )}
        </Notice>
      )}
      <p className="soft">
        {t(`Start "${title}" with these sample values.`, `Starten Sie „${title}“ mit diesen Beispielwerten.`)}
      </p>
      <SampleForm staysHere {...installed} />
    </>
  );
}

export function ApprovalStep({ run }: { run: Run }) {
  const [item] = run.pending;
  if (!item)
    return (
      <p className="soft">
        {t('The run has not asked for an approval yet.', 'Der Lauf hat noch keine Freigabe angefragt.')}{' '}
        {runLink(run)}
      </p>
    );
  return (
    <>
      <p className="soft">
        {t(
          'The run waits, and writes only what is approved. Decide, and then come back to the inbox.',
          'Der Lauf wartet und schreibt nur, was freigegeben ist. Entscheiden Sie, und kehren Sie dann zum Eingang zurück.',
        )}
      </p>
      <div>
        <LinkButton look="primary" to={path`/inbox/${item.id}`}>
          {item.type === 'approval'
            ? t('Open the approval', 'Freigabe öffnen')
            : t('Open the question', 'Frage öffnen')}
        </LinkButton>
      </div>
    </>
  );
}

export function WrittenStep({
  run,
  input,
  onClose,
}: NonNullable<Progress['written']> & { onClose: () => void }) {
  const [, navigate] = useLocation();
  const table = textOf(input.table);
  function finishAt(page: string) {
    onClose();
    navigate(page);
  }
  return (
    <>
      <Notice tone="good" title={t('Approved, and written once', 'Freigegeben und genau einmal geschrieben')}>
        {textOf(run.output)}
      </Notice>
      <div className="row">
        <Button
          look="primary"
          onClick={() => finishAt(table ? path`/tables/${table}` : path`/runs/${run.id}`)}
        >
          {table ? t('Show it in the table', 'In der Tabelle ansehen') : t('Open the run', 'Lauf öffnen')}
        </Button>
        <Button onClick={() => finishAt('/examples')}>
          {t('Browse all examples', 'Alle Beispiele ansehen')}
        </Button>
      </div>
    </>
  );
}
