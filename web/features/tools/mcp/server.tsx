import { RefreshCw } from 'lucide-react';
import { useState } from 'react';
import { useLocation } from 'wouter';
import { McpServerView, McpToolView } from '../../../../schemas/definitions/mcp.ts';
import { path, send } from '../../../api/client.ts';
import { useAll, useChange, useGet } from '../../../api/queries.ts';
import { useSession } from '../../../api/session.ts';
import { ServiceCallers } from '../../../content/callers.tsx';
import { Button } from '../../../ui/button.tsx';
import { DeleteButton } from '../../../ui/delete-button.tsx';
import { read, t } from '../../../ui/language.ts';
import { Badge } from '../../../ui/notice.tsx';
import { Page } from '../../../ui/page.tsx';
import { Empty, Failed, Loaded } from '../../../ui/states.tsx';
import { Table } from '../../../ui/table.tsx';
import { ConnectDialog } from '../connect-dialog.tsx';
import { ReviewDialog } from './review-dialog.tsx';
import { ServerDialog } from './server-dialog.tsx';

function Standing({ tool: { status, review, usable, note } }: { tool: McpToolView }) {
  if (!usable)
    return (
      <Badge tone="bad" title={note && read(note)}>
        {t('Cannot be used', 'Nicht nutzbar')}
      </Badge>
    );
  if (status === 'changed')
    return <Badge tone="bad">{t('Changed since its review', 'Seit der Prüfung geändert')}</Badge>;
  if (status === 'unreviewed') return <Badge tone="warn">{t('Not reviewed', 'Ungeprüft')}</Badge>;
  return review?.readOnly ? (
    <Badge>{t('Reads', 'Liest')}</Badge>
  ) : (
    <Badge tone="warn">{t('Writes', 'Schreibt')}</Badge>
  );
}

export function McpServerPage({ server: key }: { server: string }) {
  const route = path`/mcp-servers/${key}`;
  const { isAdmin } = useSession();
  const [, go] = useLocation();
  const [{ data: server }, tools] = [useGet(route, McpServerView), useAll(`${route}/tools`, McpToolView)];
  const [open, setOpen] = useState<'edit' | 'connect' | McpToolView>();
  const close = () => setOpen(undefined);
  const refresh = useChange(() => send('POST', `${route}/refresh`), '/mcp-servers', '/tools');
  const actions = isAdmin && server && (
    <>
      <DeleteButton
        route={route}
        name={server.name ?? key}
        warning={<ServiceCallers service={key} />}
        onDeleted={() => go('/tools/mcp')}
      >
        {t(
          'Runs that use its tools will stop before their next call.',
          'Läufe, die seine Werkzeuge nutzen, halten vor dem nächsten Aufruf an.',
        )}
      </DeleteButton>
      {server.auth.type === 'oauth' && (
        <Button onClick={() => setOpen('connect')}>{t('Connect', 'Verbinden')}</Button>
      )}
      <Button onClick={() => setOpen('edit')}>{t('Edit', 'Bearbeiten')}</Button>
      <Button icon={RefreshCw} isBusy={refresh.isPending} onClick={() => refresh.mutate()}>
        {t('Fetch its tools', 'Werkzeuge abrufen')}
      </Button>
    </>
  );
  const empty = (
    <Empty title={t('No tools are known', 'Keine Werkzeuge bekannt')}>
      {t(
        'With OAuth, an admin connects first, and then fetches them.',
        'Bei OAuth verbindet sich zuerst ein Admin und ruft sie dann ab.',
      )}
    </Empty>
  );
  return (
    <Page
      title={server?.name ?? key}
      description={server?.url}
      back={{ to: '/tools/mcp', label: t('MCP servers', 'MCP-Server') }}
      actions={actions}
    >
      <Failed error={refresh.error} />
      <Loaded query={tools} empty={empty}>
        {(items) => (
          <Table
            label={t('Tools', 'Werkzeuge')}
            items={items}
            keyOf={({ name }) => name}
            columns={[
              { title: 'Name', cell: ({ name }) => name },
              {
                title: t('Description', 'Beschreibung'),
                isMinor: true,
                cell: ({ description }) => description.slice(0, 200),
              },
              { title: t('Effect', 'Wirkung'), cell: (tool) => <Standing tool={tool} /> },
              {
                title: t('Actions', 'Aktionen'),
                kind: 'actions',
                cell: (tool) =>
                  isAdmin &&
                  tool.usable && (
                    <Button
                      aria-label={t(`Review ${tool.name}`, `${tool.name} prüfen`)}
                      onClick={() => setOpen(tool)}
                    >
                      {t('Review', 'Prüfen')}
                    </Button>
                  ),
              },
            ]}
          />
        )}
      </Loaded>
      {open === 'edit' && <ServerDialog saved={server} onClose={close} />}
      {open === 'connect' && <ConnectDialog service={key} onClose={close} />}
      {typeof open === 'object' && <ReviewDialog server={key} tool={open} onClose={close} />}
    </Page>
  );
}
