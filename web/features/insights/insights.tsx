import { ChartColumn } from 'lucide-react';
import { Link } from 'wouter';
import { Draft } from '../../../schemas/definitions/publishing.ts';
import { Insights } from '../../../schemas/runs/insights.ts';
import type { RunStatus } from '../../../schemas/runs/run.ts';
import { path } from '../../api/client.ts';
import { useGet } from '../../api/queries.ts';
import { statuses } from '../../content/status.tsx';
import { formatCount, formatEuros } from '../../ui/format.ts';
import { t } from '../../ui/language.ts';
import { Page } from '../../ui/page.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { shownZone } from '../../ui/time-zone.ts';
import { Approvals } from './approvals.tsx';
import { Chart, stacked } from './chart.tsx';
import { formatShare, formatTimeTaken } from './format.ts';
import styles from './insights.module.css';
import { PeriodChoice, usePeriod } from './period.tsx';
import { Steps } from './steps.tsx';

export default function InsightsPage({ workflow }: { workflow: string }) {
  const period = usePeriod();
  const query = useGet(path`/workflows/${workflow}/insights`, Insights, {
    query: { ...period.days, timezone: shownZone() },
  });
  // An operator may see the runs of a workflow that is closed to them.
  const { data: draft } = useGet(path`/workflows/${workflow}`, Draft);
  const name = draft?.name ?? workflow;
  const runsWith = (status: RunStatus) =>
    `/runs?${new URLSearchParams(Object.entries({ workflow, status, ...period.days })).toString()}`;
  return (
    <Page
      title={t(`Insights: ${name}`, `Auswertung: ${name}`)}
      back={draft && { to: path`/workflows/${workflow}`, label: name }}
      description={t(
        'The runs that were started in this period, as far as you may see them.',
        'Die Läufe, die in diesem Zeitraum gestartet wurden, soweit Sie sie sehen dürfen.',
      )}
    >
      <PeriodChoice {...period} />
      <Loaded query={query}>
        {(insights) =>
          insights.total === 0 ? (
            <Empty icon={ChartColumn} title={t('No runs in this period', 'Keine Läufe in diesem Zeitraum')} />
          ) : (
            <>
              <Headlines {...insights} />
              <section className="panel stack">
                <Chart timeline={insights.timeline} />
                <ul className={styles.legend}>
                  {stacked
                    .filter((status) => insights.runs[status] > 0)
                    .map((status) => (
                      <li key={status} data-status={status}>
                        <Link href={runsWith(status)}>
                          {statuses[status][0]}: {formatCount(insights.runs[status])}
                        </Link>
                      </li>
                    ))}
                </ul>
              </section>
              <Steps steps={insights.steps} draft={draft} />
              <Approvals steps={insights.steps} />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

function Headlines({ total, runs, duration, costEur }: Insights) {
  const [stopped, completed] = [runs.failed + runs.interrupted, formatShare(runs.completed, total)];
  const [most, each] = [
    formatTimeTaken(duration?.p90Seconds ?? 0),
    formatEuros(Number((costEur / total).toPrecision(3))),
  ];
  const headlines = [
    [t('Runs', 'Läufe'), formatCount(total), t(`${completed} completed`, `${completed} abgeschlossen`)],
    [
      t('Stopped', 'Gestoppt'),
      formatCount(stopped),
      t('failed or interrupted', 'fehlgeschlagen oder unterbrochen'),
    ],
    [
      t('Usual time to complete', 'Übliche Dauer'),
      duration ? formatTimeTaken(duration.medianSeconds) : '–',
      duration && t(`9 in 10 within ${most}`, `9 von 10 in höchstens ${most}`),
    ],
    [t('Cost of models', 'Kosten der Modelle'), formatEuros(costEur), t(`${each} a run`, `${each} je Lauf`)],
  ];
  return (
    <dl className={styles.headlines}>
      {headlines.map(([label, figure, note]) => (
        <div key={label} className="panel">
          <dt>{label}</dt>
          <dd className={styles.figure}>{figure}</dd>
          <dd className="soft">{note}</dd>
        </div>
      ))}
    </dl>
  );
}
