import { useEffect, useMemo, useState } from 'react';
import { Link } from 'wouter';
import { withMoves } from '../../../schemas/runs/move.ts';
import { JournalEntry, type ChildView, type Run, type StepView } from '../../../schemas/runs/run.ts';
import { nestSteps, type StepNode } from '../../../schemas/runs/step-tree.ts';
import { path } from '../../api/client.ts';
import { usePages } from '../../api/queries.ts';
import { StatusBadge, statuses } from '../../content/status.tsx';
import { InWords, Value } from '../../content/value.tsx';
import { Button } from '../../ui/button.tsx';
import { formatTime } from '../../ui/format.ts';
import { read, t } from '../../ui/language.ts';
import { Failed, More } from '../../ui/states.tsx';
import { Entries, Line } from './entries.tsx';
import { Duration, ProgressBadge } from './facts.tsx';
import { ItemProgress } from './item-progress.tsx';
import { entriesByVisit } from './journal.ts';
import { MoveItem } from './move.tsx';
import styles from './runs.module.css';
import { useRunNames } from './workflow-names.ts';

const visitsAtOnce = 200;
const childrenShown = 10;

function useJournal({ id, status, steps }: Run) {
  const atWork = steps.filter(({ endedAt, branches }) => !endedAt && !branches);
  const isAsleep = atWork.length > 0 && atWork.every(({ until, event }) => until ?? event);
  const isWorking = status === 'running' && !isAsleep;
  const journal = usePages(path`/runs/${id}/journal`, JournalEntry, {
    query: { limit: 200 },
    // A model's turns are no events of the run. A step that only waits has none.
    refetchInterval: isWorking ? 1500 : undefined,
  });
  const { refetch, isSuccess } = journal;
  const lastStart = atWork.map(({ startedAt }) => startedAt).join();
  useEffect(() => {
    if (!isWorking && isSuccess) void refetch();
  }, [isWorking, status, lastStart, isSuccess, refetch]);
  return journal;
}

/** Whether a branch has ended at a step that failed or was rejected. */
function hasStopped(nodes: StepNode[]): boolean {
  const last = nodes.at(-1)?.visit;
  return last?.status === 'failed' || last?.status === 'rejected';
}

/** With `step`, only the visits of that one. */
export function Timeline({
  run,
  step,
  labels,
}: {
  run: Run;
  step?: string;
  labels?: Record<string, string>;
}) {
  const journal = useJournal(run);
  const [count, setCount] = useState(visitsAtOnce);
  const entries = useMemo(() => entriesByVisit(run.steps, journal.data ?? []), [run.steps, journal.data]);
  const visits = [...run.steps.entries()].filter(([, { id }]) => step === undefined || id === step);
  const moves = run.moves?.filter((move) => step === undefined || move.step === step);
  const lastVisits = new Map(visits.map(([index, { id }]) => [id, index]));

  function itemOf({ index, visit, branches }: StepNode) {
    const before = run.steps[index - 1];
    return (
      <li key={index} data-tone={statuses[visit.status][1]}>
        <Visit visit={visit} isRetry={before?.id === visit.id && before.status === 'failed'} />
        <Entries entries={entries.get(index) ?? []} />
        {lastVisits.get(visit.id) === index && (
          <Children parent={run.id} runs={run.children.filter((child) => child.step === visit.id)} />
        )}
        {!visit.endedAt && branches.some(hasStopped) && (
          <p className="soft">
            {t(
              'A step has failed or was rejected. The other branches first go on to their end.',
              'Ein Schritt ist fehlgeschlagen oder wurde abgelehnt. Die anderen Zweige laufen erst noch zu Ende.',
            )}
          </p>
        )}
        {branches.some((nodes) => nodes.length > 0) && (
          <div className={styles.branches}>
            {branches.map((nodes, place) => {
              const title = t(`Branch ${place + 1}`, `Zweig ${place + 1}`);
              // After a retry, the branches that had ended before it have no steps here.
              if (nodes.length === 0) return null;
              return (
                <div key={place} role="group" aria-label={title}>
                  <p className="soft">{title}</p>
                  <ol className={styles.timeline}>{nodes.map(itemOf)}</ol>
                </div>
              );
            })}
          </div>
        )}
      </li>
    );
  }

  return (
    <section className="stack" aria-label={t('Timeline', 'Verlauf')}>
      <Failed error={journal.error} onRetry={journal.refetch} />
      {visits.length > count && (
        <Button onClick={() => setCount(count + visitsAtOnce)}>
          {t('Show earlier steps', 'Frühere Schritte anzeigen')}
        </Button>
      )}
      {step !== undefined && visits.length === 0 && (
        <p className="soft">
          {t('The run has not come to this step.', 'Der Lauf hat diesen Schritt nicht erreicht.')}
        </p>
      )}
      <ol className={styles.timeline}>
        {step === undefined && visits.length <= count && (
          <li>
            <header>
              <h2>{t('Started', 'Gestartet')}</h2>
              <span className="soft">{formatTime(run.createdAt)}</span>
            </header>
            {run.input && Object.keys(run.input).length > 0 && (
              <Line title={t('Input', 'Eingabe')}>
                <InWords labels={labels}>
                  <Value value={run.input} />
                </InWords>
              </Line>
            )}
            <Entries entries={entries.get(-1) ?? []} />
          </li>
        )}
        {withMoves(nestSteps(visits.slice(-count)), ({ visit }) => visit.endedAt, moves).map((entry) =>
          'visit' in entry ? itemOf(entry.visit) : <MoveItem key={entry.move.at} move={entry.move} />,
        )}
        {step === undefined && run.cancelled && (
          <li>
            <header>
              <h2>{t(`Cancelled by ${run.cancelled.by}`, `Abgebrochen von ${run.cancelled.by}`)}</h2>
              <span className="soft">{formatTime(run.cancelled.at)}</span>
            </header>
          </li>
        )}
      </ol>
      <More query={journal} />
    </section>
  );
}

function Visit({ visit, isRetry }: { visit: StepView; isRetry: boolean }) {
  const { name, status, startedAt, endedAt, error, until, event, items } = visit;
  return (
    <>
      <header>
        <h2>{name}</h2>
        <ProgressBadge status={status} steps={[visit]} />
        <span className="soft" title={formatTime(startedAt)}>
          {isRetry && `${t('Retried', 'Wiederholt')}: ${formatTime(startedAt)} · `}
          <Duration from={startedAt} to={endedAt} />
        </span>
      </header>
      {until && !endedAt && (
        <p className="soft">
          {event ? t('Waits until', 'Wartet bis') : t('Goes on', 'Geht weiter')}: {formatTime(until)}
        </p>
      )}
      {items && <ItemProgress items={items} />}
      {error && (
        <p className={styles.error}>
          <Value value={read(error)} />
        </p>
      )}
    </>
  );
}

function Children({ parent, runs }: { parent: string; runs: ChildView[] }) {
  return (
    <>
      {runs.slice(0, childrenShown).map((child) => (
        <Child key={child.id} {...child} />
      ))}
      {runs.length > childrenShown && (
        <Link href={path`/runs?parent=${parent}`}>{t('All called runs', 'Alle aufgerufenen Läufe')}</Link>
      )}
    </>
  );
}

function Child({ id, workflow, number, title, status }: ChildView) {
  const nameOf = useRunNames();
  return (
    <p className="row">
      <Link href={path`/runs/${id}`}>{nameOf({ workflow, number }, title)}</Link>
      <StatusBadge status={status} />
    </p>
  );
}
