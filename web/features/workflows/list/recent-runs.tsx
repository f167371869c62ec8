import { Link } from 'wouter';
import { escapeHidden } from '../../../../schemas/hidden-text.ts';
import { pageOf } from '../../../../schemas/paging.ts';
import { Run } from '../../../../schemas/runs/run.ts';
import { path } from '../../../api/client.ts';
import { useGet } from '../../../api/queries.ts';
import { formatAgo } from '../../../ui/format.ts';
import { t } from '../../../ui/language.ts';
import { Loaded } from '../../../ui/states.tsx';
import { Table, type Column } from '../../../ui/table.tsx';
import { ProgressBadge } from '../../runs/facts.tsx';
import { VersionBadge } from './badges.tsx';

const RunPage = pageOf(Run);
const title = t('Latest runs', 'Letzte Läufe');
const columns: Column<Run>[] = [
  { title: t('Run', 'Lauf'), cell: (run) => `#${run.number} ${escapeHidden(run.title ?? '')}`.trim() },
  { title: 'Status', cell: ({ status, steps }) => <ProgressBadge status={status} steps={steps} /> },
  { title: 'Version', isMinor: true, cell: ({ version }) => <VersionBadge version={version} /> },
  {
    title: t('Started', 'Gestartet'),
    cell: ({ createdAt }) => <time dateTime={createdAt}>{formatAgo(createdAt)}</time>,
  },
];

export function RecentRuns({ workflow }: { workflow: string }) {
  const runs = useGet('/runs', RunPage, { query: { workflow, limit: 5 }, refetchInterval: 5000 });
  return (
    <section className="stack tight">
      <div className="row apart">
        <h2>{title}</h2>
        <Link href={path`/runs?workflow=${workflow}`}>{t('All runs', 'Alle Läufe')}</Link>
      </div>
      <Loaded query={runs}>
        {({ items }) =>
          items.length ? (
            <Table
              label={title}
              items={items}
              columns={columns}
              keyOf={({ id }) => id}
              linkOf={({ id }) => path`/runs/${id}`}
            />
          ) : (
            <p className="panel soft">{t('No runs yet.', 'Noch keine Läufe.')}</p>
          )
        }
      </Loaded>
    </section>
  );
}
