import { Plus, Workflow } from 'lucide-react';
import { lazy, Suspense, useState } from 'react';
import { Installation, WorkflowSummary } from '../../../../schemas/definitions/publishing.ts';
import { path } from '../../../api/client.ts';
import { useAll } from '../../../api/queries.ts';
import { useSession } from '../../../api/session.ts';
import { Button, LinkButton } from '../../../ui/button.tsx';
import { TextInput } from '../../../ui/fields.tsx';
import { locale, t } from '../../../ui/language.ts';
import { Badge } from '../../../ui/notice.tsx';
import { Page } from '../../../ui/page.tsx';
import { Empty, Failed, Loaded } from '../../../ui/states.tsx';
import { Table, type Column } from '../../../ui/table.tsx';
import { accessTitles, VersionBadge } from './badges.tsx';

const NewWorkflow = lazy(() => import('./new-workflow.tsx'));

function InstallationBadge({ installation, newest }: { installation?: Installation; newest: number | null }) {
  if (!installation) return newest !== null && <Badge>{t('Not installed', 'Nicht installiert')}</Badge>;
  const { version, paused, missingConnections } = installation;
  if (missingConnections?.length)
    return <Badge tone="bad">{t('Lacks a connection', 'Verbindung fehlt')}</Badge>;
  if (paused) return <Badge tone="warn">{t('Paused', 'Pausiert')}</Badge>;
  if (version !== newest)
    return <Badge tone="info">{t(`Version ${version} installed`, `Version ${version} installiert`)}</Badge>;
  return <Badge tone="good">{t('Installed', 'Installiert')}</Badge>;
}

const keyColumn: Column<WorkflowSummary> = {
  title: t('Key', 'Schlüssel'),
  isMinor: true,
  cell: ({ key }) => <code className="soft">{key}</code>,
};

export function WorkflowList() {
  const { isBuilder } = useSession();
  const workflows = useAll('/workflows', WorkflowSummary);
  const installations = useAll('/installations', Installation);
  const [search, setSearch] = useState('');
  const [isAdding, setAdding] = useState(false);
  const matches = ({ name, key }: WorkflowSummary) =>
    `${name} ${key}`.toLowerCase().includes(search.trim().toLowerCase());
  const columns: Column<WorkflowSummary>[] = [
    { title: 'Name', cell: ({ name }) => name },
    ...(isBuilder ? [keyColumn] : []),
    { title: t('Access', 'Zugriff'), isMinor: true, cell: ({ access }) => accessTitles[access] },
    { title: 'Version', isMinor: true, cell: ({ version }) => <VersionBadge version={version} /> },
    {
      title: t('For you', 'Für Sie'),
      cell: ({ key, version }) =>
        installations.data && (
          <InstallationBadge
            newest={version}
            installation={installations.data.find(({ workflow }) => workflow === key)}
          />
        ),
    },
  ];
  const empty = (
    <Empty
      icon={Workflow}
      title={t('No workflows yet', 'Noch keine Workflows')}
      action={
        isBuilder && <LinkButton to="/examples">{t('Browse the examples', 'Beispiele ansehen')}</LinkButton>
      }
    >
      {isBuilder
        ? t(
            'Build one from scratch, or start from an example.',
            'Bauen Sie einen neuen, oder beginnen Sie mit einem Beispiel.',
          )
        : t(
            'Workflows appear here once they are shared with you.',
            'Workflows erscheinen hier, sobald sie mit Ihnen geteilt werden.',
          )}
    </Empty>
  );
  return (
    <Page
      title="Workflows"
      actions={
        isBuilder && (
          <Button look="primary" icon={Plus} onClick={() => setAdding(true)}>
            {t('New workflow', 'Neuer Workflow')}
          </Button>
        )
      }
    >
      <Failed error={workflows.error ? null : installations.error} onRetry={installations.refetch} />
      <Loaded query={workflows} empty={empty}>
        {(all) => (
          <>
            <TextInput
              type="search"
              isLabelHidden
              label={t('Search', 'Suchen')}
              placeholder={t('Search', 'Suchen')}
              value={search}
              onChange={setSearch}
            />
            {all.some(matches) ? (
              <Table
                label="Workflows"
                items={all.filter(matches).toSorted((a, b) => a.name.localeCompare(b.name, locale))}
                columns={columns}
                keyOf={({ key }) => key}
                linkOf={({ key }) => path`/workflows/${key}`}
              />
            ) : (
              <Empty title={t('No workflow has this name', 'Kein Workflow heißt so')} />
            )}
          </>
        )}
      </Loaded>
      <Suspense>{isAdding && <NewWorkflow onClose={() => setAdding(false)} />}</Suspense>
    </Page>
  );
}
