import { ChartColumn, Pencil } from 'lucide-react';
import { useLocation } from 'wouter';
import { objectOf } from '../../../../compiler/outline/loose.ts';
import { Draft, Installation } from '../../../../schemas/definitions/publishing.ts';
import { path, send } from '../../../api/client.ts';
import { useAll, useChange, useGet } from '../../../api/queries.ts';
import { WorkflowCallers } from '../../../content/callers.tsx';
import { LinkButton } from '../../../ui/button.tsx';
import { ConfirmButton } from '../../../ui/dialog.tsx';
import { t } from '../../../ui/language.ts';
import { Badge } from '../../../ui/notice.tsx';
import { Page } from '../../../ui/page.tsx';
import { Loaded } from '../../../ui/states.tsx';
import { textOf } from '../../graph/exits.ts';
import { InstallationPanel } from '../installation/installation.tsx';
import { accessTitles, VersionBadge } from './badges.tsx';
import { RecentRuns } from './recent-runs.tsx';
import { StartForm } from './start.tsx';
import styles from './workflow.module.css';

function EditorActions({ draft: { key, name } }: { draft: Draft }) {
  const [, navigate] = useLocation();
  const deleting = useChange(
    async () => {
      await send('DELETE', path`/workflows/${key}`);
      navigate('/workflows', { replace: true });
    },
    '/workflows',
    '/installations',
  );
  return (
    <>
      <ConfirmButton
        label={t('Delete', 'Löschen')}
        title={t(`Delete ${name}?`, `${name} löschen?`)}
        change={deleting}
        warning={<WorkflowCallers workflow={key} />}
      >
        {t(
          'Its draft, its versions and the installations of all members are gone for good. Its runs stay, and open ones finish.',
          'Der Entwurf, die Versionen und die Installationen aller Mitglieder gehen endgültig verloren. Die Läufe bleiben, und offene laufen zu Ende.',
        )}
      </ConfirmButton>
      <LinkButton icon={Pencil} to={path`/workflows/${key}/edit`}>
        {t('Edit', 'Bearbeiten')}
      </LinkButton>
    </>
  );
}

function Start({ draft: { key, version } }: { draft: Draft }) {
  const installations = useAll('/installations', Installation);
  const missing =
    version === null
      ? t(
          'Publish and install it to start it here.',
          'Veröffentlichen und installieren Sie ihn, um ihn hier zu starten.',
        )
      : t('Install it to start it here.', 'Installieren Sie ihn, um ihn hier zu starten.');
  return (
    <section className="panel stack">
      <h2>{t('New run', 'Neuer Lauf')}</h2>
      <Loaded query={installations}>
        {(all) => {
          const installation = all.find(({ workflow }) => workflow === key);
          return installation ? (
            <StartForm key={installation.version} installation={installation} />
          ) : (
            <p className="soft">{missing}</p>
          );
        }}
      </Loaded>
    </section>
  );
}

export function WorkflowPage({ workflow }: { workflow: string }) {
  const query = useGet(path`/workflows/${workflow}`, Draft);
  const { data } = query;
  return (
    <Page
      title={data?.name ?? workflow}
      back={{ to: '/workflows', label: 'Workflows' }}
      description={data?.description ?? textOf(objectOf(data?.definition).description)}
      actions={
        data && (
          <>
            <LinkButton icon={ChartColumn} to={path`/workflows/${workflow}/insights`}>
              {t('Insights', 'Auswertung')}
            </LinkButton>
            {data.source !== undefined && <EditorActions draft={data} />}
          </>
        )
      }
      badges={
        data && (
          <>
            <VersionBadge version={data.version} />
            <Badge>{accessTitles[data.access]}</Badge>
            {data.changed && data.version !== null && (
              <Badge tone="info">{t('Unpublished changes', 'Unveröffentlichte Änderungen')}</Badge>
            )}
          </>
        )
      }
    >
      <Loaded query={query}>
        {(draft) => (
          <div className={styles.columns}>
            <div className="stack">
              <Start draft={draft} />
              <RecentRuns workflow={workflow} />
            </div>
            {draft.version !== null && <InstallationPanel workflow={workflow} />}
          </div>
        )}
      </Loaded>
    </Page>
  );
}
