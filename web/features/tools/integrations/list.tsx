import { Database, Plug, Plus } from 'lucide-react';
import { addressOfIntegration, IntegrationView } from '../../../../schemas/definitions/integration.ts';
import { path } from '../../../api/client.ts';
import { useAll } from '../../../api/queries.ts';
import { useSession } from '../../../api/session.ts';
import { HostingBadge } from '../../../content/status.tsx';
import { LinkButton } from '../../../ui/button.tsx';
import { t } from '../../../ui/language.ts';
import { Empty, Loaded } from '../../../ui/states.tsx';
import { Table } from '../../../ui/table.tsx';

const about = t(
  'An integration turns an HTTP service or a database, such as your ERP’s, into tools.',
  'Eine Integration macht aus einem HTTP-Dienst oder einer Datenbank, etwa Ihres ERP, Werkzeuge.',
);

export function Integrations() {
  const add = useSession().isAdmin && (
    <div className="row">
      <LinkButton icon={Database} to="/tools/new-integration?kind=database">
        {t('New database', 'Neue Datenbank')}
      </LinkButton>
      <LinkButton look="primary" icon={Plus} to="/tools/new-integration">
        {t('New integration', 'Neue Integration')}
      </LinkButton>
    </div>
  );
  return (
    <Loaded
      query={useAll('/integrations', IntegrationView)}
      empty={
        <Empty icon={Plug} title={t('No integrations yet', 'Noch keine Integrationen')} action={add}>
          {about}
        </Empty>
      }
    >
      {(items) => (
        <>
          <div className="row apart">
            <p className="soft">{about}</p>
            {add}
          </div>
          <Table
            label={t('Integrations', 'Integrationen')}
            items={items}
            keyOf={({ key }) => key}
            linkOf={({ key }) => path`/tools/integrations/${key}`}
            columns={[
              { title: 'Name', cell: ({ key, name }) => name ?? key },
              { title: t('Address', 'Adresse'), isMinor: true, cell: addressOfIntegration },
              { title: t('Hosted', 'Standort'), cell: ({ hosting }) => <HostingBadge hosting={hosting} /> },
              {
                title: t('Tools', 'Werkzeuge'),
                kind: 'number',
                cell: ({ tools }) => Object.keys(tools).length,
              },
            ]}
          />
        </>
      )}
    </Loaded>
  );
}
