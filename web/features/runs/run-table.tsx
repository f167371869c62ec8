import { useState } from 'react';
import { escapeHidden } from '../../../schemas/hidden-text.ts';
import type { Run } from '../../../schemas/runs/run.ts';
import { path } from '../../api/client.ts';
import { formatAgo, formatEuros, formatTime } from '../../ui/format.ts';
import { t } from '../../ui/language.ts';
import { Badge } from '../../ui/notice.tsx';
import { Table, type Column } from '../../ui/table.tsx';
import { Duration, ProgressBadge, UndoBadge, VersionBadge, YouBadge } from './facts.tsx';
import type { Filter } from './filters.tsx';
import { SelectionBar } from './selection-bar.tsx';
import type { Job } from './use-bulk.ts';
import { useWorkflowNames } from './workflow-names.ts';

function Name({ run }: { run: Run }) {
  const workflow = useWorkflowNames().nameOf(run.workflow, run.ofFormerWorkflow);
  return (
    <>
      {run.title ? escapeHidden(run.title) : workflow}{' '}
      <span className="soft">{run.title ? `· ${workflow} #${run.number}` : `#${run.number}`}</span>{' '}
      {run.parent && <Badge>{t('Child run', 'Unterlauf')}</Badge>} <UndoBadge run={run} />{' '}
      <YouBadge run={run} />
    </>
  );
}

const columns: Column<Run>[] = [
  { title: t('Run', 'Lauf'), cell: (run) => <Name run={run} /> },
  { title: 'Status', cell: ({ status, steps }) => <ProgressBadge status={status} steps={steps} /> },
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

interface RunTableProps {
  runs: Run[];
  /** Present if more runs match than this page has. */
  matching: Filter | undefined;
  onAct: (job: Job) => void;
}

export function RunTable({ runs, matching, onAct }: RunTableProps) {
  const { nameOf } = useWorkflowNames();
  const [chosen, setChosen] = useState<ReadonlySet<string> | 'all'>(new Set());
  const selected = runs.filter(({ id }) => chosen === 'all' || chosen.has(id));
  const all = chosen === 'all' ? matching : undefined;
  return (
    <>
      <Table
        label={t('Runs', 'Läufe')}
        items={runs}
        columns={columns}
        keyOf={({ id }) => id}
        linkOf={({ id }) => path`/runs/${id}`}
        selection={{
          keys: new Set(selected.map(({ id }) => id)),
          onChange: setChosen,
          nameOf: ({ workflow, number }) => `${nameOf(workflow)} #${number}`,
        }}
      />
      {selected.length > 0 && (
        <SelectionBar
          selected={selected}
          isAll={!!all}
          onTakeAll={matching && (() => setChosen('all'))}
          onAct={(action) => onAct(all ? { action, matching: all } : { action, selected })}
        />
      )}
    </>
  );
}
