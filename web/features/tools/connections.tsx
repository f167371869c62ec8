import { useState, type ComponentProps } from 'react';
import { Connection, ServiceView } from '../../../schemas/connections/connections.ts';
import { path } from '../../api/client.ts';
import { useAll } from '../../api/queries.ts';
import { HostingBadge } from '../../content/status.tsx';
import { Button } from '../../ui/button.tsx';
import { DeleteButton } from '../../ui/delete-button.tsx';
import { read, t } from '../../ui/language.ts';
import { Badge } from '../../ui/notice.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Table } from '../../ui/table.tsx';
import { ConnectDialog } from './connect-dialog.tsx';

export function Connections() {
  const [connections, services] = [useAll('/connections', Connection), useAll('/services', ServiceView)];
  const [connecting, setConnecting] = useState<Omit<ComponentProps<typeof ConnectDialog>, 'onClose'>>();
  const nameOf = (key: string) => services.data?.find((service) => service.key === key)?.name ?? key;
  return (
    <>
      <section className="stack tight">
        <h2>{t('Your connections', 'Ihre Verbindungen')}</h2>
        <p className="soft">
          {t(
            'Your runs and chats use these accounts. Nobody else does.',
            'Ihre Läufe und Chats nutzen diese Konten. Sonst niemand.',
          )}
        </p>
        <Loaded
          query={connections}
          empty={
            <p className="panel soft">
              {t('None yet. Connect a service below.', 'Noch keine. Verbinden Sie unten einen Dienst.')}
            </p>
          }
        >
          {(items) => (
            <Table
              label={t('Your connections', 'Ihre Verbindungen')}
              items={items}
              keyOf={({ key }) => key}
              columns={[
                { title: 'Name', cell: ({ key }) => key },
                { title: t('Service', 'Dienst'), isMinor: true, cell: ({ service }) => nameOf(service) },
                { title: t('Account', 'Konto'), isMinor: true, cell: ({ account }) => account },
                {
                  title: t('Hosted', 'Standort'),
                  isMinor: true,
                  cell: ({ hosting }) => <HostingBadge hosting={hosting} />,
                },
                {
                  title: 'Status',
                  cell: ({ status, problem }) =>
                    status === 'connected' ? (
                      <Badge tone="good">{t('Connected', 'Verbunden')}</Badge>
                    ) : (
                      <>
                        <Badge tone="bad">{t('Connect again', 'Neu verbinden')}</Badge>
                        <p className="soft">{problem && read(problem)}</p>
                      </>
                    ),
                },
                {
                  title: t('Actions', 'Aktionen'),
                  kind: 'actions',
                  cell: (connection) => (
                    <>
                      <Button
                        look="quiet"
                        onClick={() => setConnecting({ service: connection.service, renew: connection })}
                      >
                        {t('Renew', 'Erneuern')}
                      </Button>
                      <DeleteButton route={path`/connections/${connection.key}`} name={connection.key}>
                        {t(
                          'Runs that need it will stop until you connect again.',
                          'Läufe, die sie brauchen, halten an, bis Sie neu verbinden.',
                        )}
                      </DeleteButton>
                    </>
                  ),
                },
              ]}
            />
          )}
        </Loaded>
      </section>
      <section className="stack tight">
        <h2>{t('Services', 'Dienste')}</h2>
        <Loaded query={services}>
          {(items) => (
            <Table
              label={t('Services', 'Dienste')}
              items={items.filter(({ methods }) => methods.length > 0)}
              keyOf={({ key }) => key}
              columns={[
                { title: t('Service', 'Dienst'), cell: ({ name }) => name },
                {
                  title: t('Tools', 'Werkzeuge'),
                  kind: 'number',
                  isMinor: true,
                  cell: ({ tools }) => tools.length,
                },
                {
                  title: t('Triggers', 'Auslöser'),
                  kind: 'number',
                  isMinor: true,
                  cell: ({ events }) => events.length,
                },
                {
                  title: t('Hosted', 'Standort'),
                  cell: ({ hosting }) =>
                    hosting === 'connection' ? (
                      <span className="soft">{t('Where your account is', 'Wo Ihr Konto liegt')}</span>
                    ) : (
                      <HostingBadge hosting={hosting} />
                    ),
                },
                {
                  title: t('Actions', 'Aktionen'),
                  kind: 'actions',
                  cell: ({ key, name }) => (
                    <Button
                      aria-label={t(`Connect ${name}`, `${name} verbinden`)}
                      onClick={() => setConnecting({ service: key })}
                    >
                      {t('Connect', 'Verbinden')}
                    </Button>
                  ),
                },
              ]}
            />
          )}
        </Loaded>
      </section>
      {connecting && <ConnectDialog {...connecting} onClose={() => setConnecting(undefined)} />}
    </>
  );
}
