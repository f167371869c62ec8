import { useState } from 'react';
import { Connection, ServiceView } from '../../../../schemas/connections/connections.ts';
import type { Installation } from '../../../../schemas/definitions/publishing.ts';
import { own } from '../../../../schemas/json.ts';
import { useAll } from '../../../api/queries.ts';
import { Button } from '../../../ui/button.tsx';
import { Select } from '../../../ui/fields.tsx';
import { read, t } from '../../../ui/language.ts';
import { Notice } from '../../../ui/notice.tsx';
import { Failed, Loaded } from '../../../ui/states.tsx';
import { ConnectDialog } from '../../tools/connect-dialog.tsx';
import { withCurrent } from '../forms/parts/inputs.tsx';
import { useInstall } from './change.ts';

export function Connections({ installation }: { installation: Installation }) {
  const { workflow, connections: named = {}, missingConnections: missing = [] } = installation;
  const [connections, services, install] = [
    useAll('/connections', Connection),
    useAll('/services', ServiceView),
    useInstall(workflow),
  ];
  const [connecting, setConnecting] = useState<{ service: string; renew?: Connection }>();
  const nameOf = (service: string) => services.data?.find(({ key }) => key === service)?.name ?? service;
  const choose = (service: string, key: string) => {
    // One that was deleted since would be refused.
    const kept = Object.entries(named).filter(([, each]) =>
      connections.data?.some((connection) => connection.key === each),
    );
    install.mutate({ connections: { ...Object.fromEntries(kept), [service]: key } });
  };
  return (
    <>
      {missing.length > 0 && (
        <Notice
          tone="warn"
          title={`${t('Missing connections', 'Fehlende Verbindungen')}: ${missing.map(nameOf).join(', ')}`}
        >
          {t('It cannot do its work without them.', 'Ohne sie kann der Workflow nicht arbeiten.')}
        </Notice>
      )}
      <Loaded query={connections}>
        {(all) =>
          [...new Set([...Object.keys(named), ...missing])].sort().map((service) => {
            const mine = all.filter((each) => each.service === service);
            const chosen = mine.find(({ key }) => key === own(named, service));
            const renew = chosen?.status === 'reconnect' ? chosen : undefined;
            const name = nameOf(service);
            const connect = mine.length
              ? t('Connect another account', 'Weiteres Konto verbinden')
              : t(`Connect ${name}`, `${name} verbinden`);
            return (
              <div key={service} className="stack tight">
                {mine.length > 0 && (
                  <Select
                    label={t(`Connection to ${name}`, `Verbindung zu ${name}`)}
                    problem={chosen?.problem && read(chosen.problem)}
                    options={withCurrent(
                      mine.map(({ key, account }) => [key, account ? `${account} (${key})` : key]),
                      chosen?.key ?? '',
                    )}
                    value={chosen?.key ?? ''}
                    onChange={(key) => choose(service, key)}
                  />
                )}
                <div>
                  <Button onClick={() => setConnecting({ service, renew })}>
                    {renew ? t(`Reconnect ${name}`, `${name} neu verbinden`) : connect}
                  </Button>
                </div>
              </div>
            );
          })
        }
      </Loaded>
      <Failed error={install.error} />
      {connecting && <ConnectDialog {...connecting} onClose={() => setConnecting(undefined)} />}
    </>
  );
}
