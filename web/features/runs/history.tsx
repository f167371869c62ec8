import { ChevronLeft, ChevronRight, History as HistoryIcon } from 'lucide-react';
import { useState } from 'react';
import { useSearchParams } from 'wouter';
import { pageOf } from '../../../schemas/paging.ts';
import { Run, RunStatus } from '../../../schemas/runs/run.ts';
import { path } from '../../api/client.ts';
import { useGet } from '../../api/queries.ts';
import { StatusBadge, statuses } from '../../content/status.tsx';
import { Button, LinkButton } from '../../ui/button.tsx';
import { Select } from '../../ui/fields.tsx';
import { formatAgo, formatEuros, formatTime } from '../../ui/format.ts';
import { t } from '../../ui/language.ts';
import { Page } from '../../ui/page.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Table, type Column } from '../../ui/table.tsx';
import { Duration, UndoBadge, VersionBadge, YouBadge } from './facts.tsx';
import styles from './runs.module.css';
import { useWorkflowNames } from './workflow-names.ts';

const Runs = pageOf(Run);
const title = t('Runs', 'Läufe');

const columns: Column<Run>[] = [
  { title: 'Status', cell: ({ status }) => <StatusBadge status={status} /> },
  { title: 'Version', isMinor: true, cell: (run) => <VersionBadge run={run} /> },
  {
    title: t('Started', 'Gestartet'),
    isMinor: true,
    cell: ({ createdAt }) => (
      <time className="soft" dateTime={createdAt} title={formatTime(createdAt)}>
        {formatAgo(createdAt)}
      </time>
    ),
  },
  {
    title: t('Duration', 'Dauer'),
    kind: 'number',
    isMinor: true,
    cell: (run) => <Duration from={run.createdAt} to={run.endedAt} />,
  },
  {
    title: t('Cost', 'Kosten'),
    kind: 'number',
    isMinor: true,
    cell: ({ costEur }) => (costEur ? formatEuros(costEur) : '–'),
  },
];

/** One page at a time, so that it costs the same however far back one goes. */
export function History() {
  const [search, setSearch] = useSearchParams();
  const [workflow, parent, cursor] = ['workflow', 'parent', 'cursor'].map(
    (name) => search.get(name) || undefined,
  );
  const status = RunStatus.safeParse(search.get('status')).data;
  const query = useGet('/runs', Runs, { query: { workflow, status, parent, cursor }, refetchInterval: 5000 });
  const { keys, nameOf } = useWorkflowNames();
  const [cursorsBefore, setCursorsBefore] = useState<Record<string, string | undefined>>({});

  function show(change: Record<string, string | undefined>) {
    const wanted = Object.entries({ workflow, status, parent, ...change });
    setSearch(wanted.flatMap(([name, value]) => (value ? [[name, value]] : [])));
    document.getElementById('main')?.scrollTo(0, 0);
  }
  function showOlder(next: string) {
    setCursorsBefore({ ...cursorsBefore, [next]: cursor });
    show({ cursor: next });
  }
  const name: Column<Run> = {
    title: t('Run', 'Lauf'),
    cell: (run) => (
      <>
        {nameOf(run.workflow)} <span className="soft">#{run.number}</span> <UndoBadge run={run} />{' '}
        <YouBadge run={run} />
      </>
    ),
  };
  const next = query.data?.next;

  return (
    <Page
      title={parent ? t('Called runs', 'Aufgerufene Läufe') : title}
      back={
        parent
          ? { to: path`/runs/${parent}`, label: t('The run that called them', 'Aufrufender Lauf') }
          : undefined
      }
    >
      <div className={styles.filters}>
        <Select
          isLabelHidden
          label="Workflow"
          value={workflow ?? ''}
          onChange={(key) => show({ workflow: key })}
          options={[
            ['', t('All workflows', 'Alle Workflows')],
            ...[...new Set(keys.concat(workflow ?? []))].map((key) => [key, nameOf(key)] as const),
          ]}
        />
        <Select
          isLabelHidden
          label="Status"
          value={status ?? ''}
          onChange={(chosen) => show({ status: chosen })}
          options={[
            ['', parent ? t('Any status', 'Jeder Status') : t('All but skipped', 'Alle außer übersprungene')],
            ...RunStatus.options.map((each) => [each, statuses[each][0]] as const),
          ]}
        />
      </div>
      <Loaded query={{ ...query, data: query.data?.items }} empty={<NoRuns isFiltered={search.size > 0} />}>
        {(items) => (
          <Table
            label={title}
            items={items}
            columns={[name, ...columns]}
            keyOf={({ id }) => id}
            linkOf={({ id }) => path`/runs/${id}`}
          />
        )}
      </Loaded>
      {(cursor ?? next) && (
        <div className="row apart">
          <Button
            icon={ChevronLeft}
            disabled={!cursor}
            onClick={() => show({ cursor: cursorsBefore[cursor ?? ''] })}
          >
            {cursor && !(cursor in cursorsBefore) ? t('Newest', 'Neueste') : t('Newer', 'Neuere')}
          </Button>
          <Button disabled={next === null} onClick={() => next && showOlder(next)}>
            {t('Older', 'Ältere')} <ChevronRight aria-hidden />
          </Button>
        </div>
      )}
    </Page>
  );
}

function NoRuns({ isFiltered }: { isFiltered: boolean }) {
  return isFiltered ? (
    <Empty
      icon={HistoryIcon}
      title={t('No run matches', 'Kein Lauf passt')}
      action={<LinkButton to="/runs">{t('Show all runs', 'Alle Läufe anzeigen')}</LinkButton>}
    />
  ) : (
    <Empty
      icon={HistoryIcon}
      title={t('No runs yet', 'Noch keine Läufe')}
      action={<LinkButton to="/workflows">{t('To the workflows', 'Zu den Workflows')}</LinkButton>}
    >
      {t(
        'Your runs appear here, and those that others let you see.',
        'Hier erscheinen Ihre Läufe und die, die andere Sie sehen lassen.',
      )}
    </Empty>
  );
}
