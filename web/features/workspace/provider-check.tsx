import { useEffect, useState } from 'react';
import { ProviderCheck, type ProbeResult } from '../../../schemas/models/check.ts';
import { probeNames, statusNames } from '../../../schemas/models/findings.ts';
import type { Model } from '../../../schemas/models/providers.ts';
import { call, path } from '../../api/client.ts';
import { useChange } from '../../api/queries.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { formatEuros } from '../../ui/format.ts';
import { read, t } from '../../ui/language.ts';
import { Badge, Notice, type Tone } from '../../ui/notice.tsx';
import { Failed } from '../../ui/states.tsx';

const tones: Record<ProbeResult['status'], Tone> = {
  passed: 'good',
  warning: 'warn',
  failed: 'bad',
  skipped: 'neutral',
};

export function CheckButton({ model }: { model: Model }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button
        look="quiet"
        aria-label={t(`Check ${model.id}`, `${model.id} prüfen`)}
        onClick={() => setOpen(true)}
      >
        {t('Check', 'Prüfen')}
      </Button>
      {isOpen && <CheckDialog model={model} onClose={() => setOpen(false)} />}
    </>
  );
}

interface CheckProps {
  model: Model;
  /** For one who has just asked for the check. */
  startsAtOnce?: boolean;
  /** Leads to the provider's settings, after a check that has failed. */
  onChange?: () => void;
  onClose: () => void;
}

export function CheckDialog({ model, startsAtOnce, onChange, onClose }: CheckProps) {
  const check = useChange(
    () =>
      call('POST', path`/providers/${model.provider}/check`, ProviderCheck, { body: { model: model.name } }),
    '/credit',
    '/usage',
    '/models',
  );
  const { mutate } = check;
  useEffect(() => {
    if (startsAtOnce) mutate();
  }, [startsAtOnce, mutate]);
  const hasPassed = check.data?.ok;
  return (
    <Dialog isWide title={t(`Check ${model.id}`, `${model.id} prüfen`)} onClose={onClose}>
      {check.data ? (
        <Results {...check.data} />
      ) : (
        <p>
          {t(
            'This asks the model a few made-up questions, and takes under a minute. The calls are charged like any other.',
            'Dabei werden dem Modell einige erfundene Fragen gestellt, in weniger als einer Minute. Die Aufrufe werden wie alle anderen berechnet.',
          )}
        </p>
      )}
      <Failed error={check.error} />
      <div className="row">
        {hasPassed && (
          <Button look="primary" onClick={onClose}>
            {t('Done', 'Fertig')}
          </Button>
        )}
        {onChange && !hasPassed && !check.isPending && (
          <Button onClick={onChange}>{t('Change the settings', 'Einstellungen ändern')}</Button>
        )}
        <Button look={hasPassed ? 'plain' : 'primary'} isBusy={check.isPending} onClick={() => mutate()}>
          {check.data ? t('Check again', 'Erneut prüfen') : t('Start the check', 'Prüfung starten')}
        </Button>
      </div>
    </Dialog>
  );
}

function Results({ ok, api, results, costEur }: ProviderCheck) {
  const findings = results.filter(({ status }) => status === 'failed' || status === 'warning');
  const others = results.filter((result) => !findings.includes(result));
  const title = ok
    ? t('Agents can use this model.', 'Agenten können dieses Modell nutzen.')
    : t('This model has not passed the check.', 'Dieses Modell hat die Prüfung nicht bestanden.');
  return (
    <>
      <Notice tone={ok ? 'good' : 'bad'} title={title}>
        {t(`API: ${api}. Cost: ${formatEuros(costEur)}.`, `API: ${api}. Kosten: ${formatEuros(costEur)}.`)}
      </Notice>
      {findings.map((result) => (
        <Result key={result.probe} {...result} />
      ))}
      {others.length > 0 && (
        <details>
          <summary>{t('The other probes', 'Die übrigen Prüfungen')}</summary>
          <div className="stack">
            {others.map((result) => (
              <Result key={result.probe} {...result} />
            ))}
          </div>
        </details>
      )}
    </>
  );
}

function Result({ probe, status, message, detail }: ProbeResult) {
  return (
    <div className="stack tight">
      <div className="row">
        <h3>{read(probeNames[probe])}</h3>
        <Badge tone={tones[status]}>{read(statusNames[status])}</Badge>
      </div>
      <p>{read(message)}</p>
      {detail && <p className="soft">{read(detail)}</p>}
    </div>
  );
}
