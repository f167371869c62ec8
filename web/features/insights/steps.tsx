import { lazy, Suspense } from 'react';
import { Version, type Draft } from '../../../schemas/definitions/publishing.ts';
import { isJsonObject } from '../../../schemas/json.ts';
import { responsibilityStepId, type StepInsights } from '../../../schemas/runs/insights.ts';
import { path } from '../../api/client.ts';
import { useGet } from '../../api/queries.ts';
import { formatCount } from '../../ui/format.ts';
import { t } from '../../ui/language.ts';
import { Loading } from '../../ui/states.tsx';
import { Table, type Column } from '../../ui/table.tsx';
import type { Figures } from '../graph/card.tsx';
import { countOfRuns } from '../runs/bulk-actions.ts';
import { formatTimeTaken } from './format.ts';
import styles from './insights.module.css';

const Graph = lazy(async () => ({ default: (await import('../graph/graph.tsx')).WorkflowGraph }));

const title = t('Where runs wait and fail', 'Wo Läufe warten und fehlschlagen');

const nameOf = ({ id, name }: StepInsights) =>
  id === responsibilityStepId ? t('Responsibility check', 'Prüfung der Zuständigkeit') : name;

const countColumn = (heading: string, key: 'runs' | 'waiting' | 'interrupted' | 'failed' | 'failedEarlier') =>
  ({
    title: heading,
    kind: 'number',
    cell: (step) => (step[key] > 0 ? formatCount(step[key]) : '–'),
  }) satisfies Column<StepInsights>;

const columns: Column<StepInsights>[] = [
  { title: t('Step', 'Schritt'), cell: nameOf },
  countColumn(t('Runs', 'Läufe'), 'runs'),
  {
    title: t('Usual time', 'Übliche Dauer'),
    kind: 'number',
    cell: ({ duration }) => (duration ? formatTimeTaken(duration.medianSeconds) : '–'),
  },
  countColumn(t('Waiting', 'Wartend'), 'waiting'),
  countColumn(t('Interrupted', 'Unterbrochen'), 'interrupted'),
  countColumn(t('Failed', 'Fehlgeschlagen'), 'failed'),
  { ...countColumn(t('Failed earlier', 'Zuvor fehlgeschlagen'), 'failedEarlier'), isMinor: true },
];

function figuresOf({ runs, duration, waiting, failed, interrupted }: StepInsights): Figures {
  const count = countOfRuns(runs);
  const time = duration && formatTimeTaken(duration.medianSeconds);
  const detail = time ? t(`${count}, usually ${time}`, `${count}, meist ${time}`) : count;
  return { detail, waiting, stopped: failed + interrupted };
}

/** The canvas has the newest version, for those who may read it. The table also has the steps of earlier ones. */
export function Steps({ steps, draft }: { steps: StepInsights[]; draft: Draft | undefined }) {
  const { key = '', version } = draft ?? {};
  const published = useGet(path`/workflows/${key}/versions/${version ?? 0}`, Version, { enabled: !!version });
  const definition = (version ? published.data : draft)?.definition ?? null;
  return (
    <section className="stack tight">
      <h2>{title}</h2>
      {isJsonObject(definition) && (
        <div className={styles.canvas}>
          <Suspense fallback={<Loading />}>
            <Graph
              definition={definition}
              figures={new Map(steps.map((step) => [step.id, figuresOf(step)]))}
            />
          </Suspense>
        </div>
      )}
      <Table label={title} items={steps} columns={columns} keyOf={({ id }) => id} />
    </section>
  );
}
