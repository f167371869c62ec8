import { Plus, Server } from 'lucide-react';
import { useState } from 'react';
import { McpServerView } from '../../../../schemas/definitions/mcp.ts';
import { path } from '../../../api/client.ts';
import { useAll } from '../../../api/queries.ts';
import { useSession } from '../../../api/session.ts';
import { HostingBadge } from '../../../content/status.tsx';
import { Button } from '../../../ui/button.tsx';
import { t } from '../../../ui/language.ts';
import { Empty, Loaded } from '../../../ui/states.tsx';
import { Table } from '../../../ui/table.tsx';
import { ServerDialog } from './server-dialog.tsx';

const about = t(
  "A server's tools wait for approval until an admin marks them as reading only.",
  'Die Werkzeuge eines Servers warten auf Freigabe, bis ein Admin sie als nur lesend markiert.',
);

export function McpServers() {
  const [isAdding, setAdding] = useState(false);
  const add = useSession().isAdmin && (
    <Button look="primary" icon={Plus} onClick={() => setAdding(true)}>
      {t('New MCP server', 'Neuer MCP-Server')}
    </Button>
  );
  const empty = (
    <Empty icon={Server} title={t('No MCP servers yet', 'Noch keine MCP-Server')} action={add}>
      {about}
    </Empty>
  );
  return (
    <>
      <Loaded query={useAll('/mcp-servers', McpServerView)} empty={empty}>
        {(items) => (
          <>
            <div className="row apart">
              <p className="soft">{about}</p>
              {add}
            </div>
            <Table
              label={t('MCP servers', 'MCP-Server')}
              items={items}
              keyOf={({ key }) => key}
              linkOf={({ key }) => path`/tools/mcp/${key}`}
              columns={[
                { title: 'Name', cell: ({ key, name }) => name ?? key },
                { title: t('Address', 'Adresse'), isMinor: true, cell: ({ url }) => url },
                {
                  title: t('Hosted', 'Standort'),
                  cell: ({ hosting }) => <HostingBadge hosting={hosting} />,
                },
              ]}
            />
          </>
        )}
      </Loaded>
      {isAdding && <ServerDialog onClose={() => setAdding(false)} />}
    </>
  );
}
