import { useEffect, useState } from 'react';
import type { JsonObject } from '../../../../schemas/json.ts';
import {
  differingRuns,
  Rehearsal,
  rehearsalDefaults,
  renamesIn,
  type RehearsedRun,
} from '../../../../schemas/rehearsals/rehearsal.ts';
import { call, path, send } from '../../../api/client.ts';
import { useChange, useGet } from '../../../api/queries.ts';
import { Button } from '../../../ui/button.tsx';
import { Select } from '../../../ui/fields.tsx';
import { formatEuros } from '../../../ui/format.ts';
import { t } from '../../../ui/language.ts';
import { Notice } from '../../../ui/notice.tsx';
import { Failed } from '../../../ui/states.tsx';
import { RehearsedRunView } from './rehearsed-run.tsx';
import styles from './rehearsal.module.css';

const counts = [5, 20, 50, 200, 500].map((count) => [String(count), String(count)] as const);
const budgets = [0, 1, 5, 20].map((euros) => [String(euros), formatEuros(euros)] as const);
const lookMs = 1000;

/** Shows what the draft would have done in the member's last runs. */
export function RehearsalPanel({
  workflow,
  revision,
  definition,
}: {
  workflow: string;
  revision?: string;
  definition: JsonObject;
}) {
  const [last, setLast] = useState(String(rehearsalDefaults.last));
  const [budget, setBudget] = useState(String(rehearsalDefaults.budgetEur));
  const starting = useChange(() =>
    call('POST', path`/workflows/${workflow}/rehearsals`, Rehearsal, {
      body: { last: Number(last), budgetEur: Number(budget), revision },
      query: { wait: 1 },
    }),
  );
  const started = starting.data;
  const rehearsal = useProgress(started);
  const isRunning = starting.isPending || (rehearsal.data?.status === 'running' && !rehearsal.error);
  return (
    <section className={styles.panel} aria-label={t('Rehearsal', 'Probe')}>
      <p>
        <strong>{t('Rehearse it first.', 'Erst proben.')}</strong>{' '}
        <span className="soft">
          {t(
            'See what this draft would have done in your past runs. No tool is called, and a model only where its input has changed.',
            'Sehen Sie, was dieser Entwurf in Ihren bisherigen Läufen getan hätte. Kein Werkzeug wird aufgerufen, und ein Modell nur, wo sich seine Eingabe geändert hat.',
          )}
        </span>
      </p>
      <div className={styles.controls}>
        <Select label={t('Last runs', 'Letzte Läufe')} value={last} options={counts} onChange={setLast} />
        <Select
          label={t('Model budget', 'Modellbudget')}
          value={budget}
          options={budgets}
          onChange={setBudget}
        />
        <Button isBusy={isRunning} onClick={() => starting.mutate()}>
          {t('Rehearse', 'Proben')}
        </Button>
      </div>
      <Failed error={starting.error ?? rehearsal.error} />
      {rehearsal.data && <Results definition={definition} rehearsal={rehearsal.data} />}
    </section>
  );
}

/** Follows a rehearsal to its end. One that nobody looks at any more is stopped, as it may cost money. */
function useProgress(started: Rehearsal | undefined) {
  const id = started?.id;
  const [endedId, setEndedId] = useState<string>();
  const isOpen = started?.status === 'running' && endedId !== id;
  const { data = started, error } = useGet(path`/rehearsals/${id ?? ''}`, Rehearsal, {
    enabled: isOpen,
    refetchInterval: lookMs,
  });
  if (isOpen && data?.status === 'completed') setEndedId(id);
  useEffect(() => {
    if (id === undefined) return;
    return () => void send('DELETE', path`/rehearsals/${id}`).catch(() => undefined);
  }, [id]);
  return { data, error };
}

function Results({
  rehearsal: { status, total, items, costEur },
  definition,
}: {
  rehearsal: Rehearsal;
  definition: JsonObject;
}) {
  if (total === 0)
    return (
      <Notice>
        {t(
          'You have no ended run of this workflow, so there is nothing to rehearse.',
          'Sie haben keinen beendeten Lauf dieses Workflows, also gibt es nichts zu proben.',
        )}
      </Notice>
    );
  const having = (verdict: RehearsedRun['verdict']) => items.filter((item) => item.verdict === verdict);
  const [same, changed, incomplete] = [having('same'), having('changed'), having('incomplete')];
  const asked = items.reduce((sum, { turns }) => sum + turns.asked, 0);
  const isRunning = status === 'running';
  const renames = renamesIn(items).join(', ');
  const summary = [
    isRunning && t(`${items.length} of ${total} so far:`, `Bisher ${items.length} von ${total}:`),
    t(
      `${same.length} the same, ${changed.length} changed, ${incomplete.length} incomplete.`,
      `${same.length} gleich, ${changed.length} verändert, ${incomplete.length} unvollständig.`,
    ),
    renames &&
      t(`Renamed, which is no change: ${renames}.`, `Umbenannt, was keine Änderung ist: ${renames}.`),
    asked > 0 &&
      t(
        `Model turns asked again: ${asked}, for ${formatEuros(costEur)}.`,
        `Neue Modellanfragen: ${asked}, für ${formatEuros(costEur)}.`,
      ),
  ];
  return (
    <>
      <Notice tone={isRunning ? 'info' : same.length === total ? 'good' : 'warn'}>
        {summary.filter(Boolean).join(' ')}
      </Notice>
      <div className={styles.runs}>
        {differingRuns(items).map((item, index) => (
          <RehearsedRunView key={item.run} item={item} definition={definition} isOpen={index === 0} />
        ))}
      </div>
    </>
  );
}
