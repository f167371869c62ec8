import { useId, useState } from 'react';
import { Link } from 'wouter';
import { listOf } from '../../../../compiler/outline/loose.ts';
import { builtInFields } from '../../../../schemas/definitions/triggers.ts';
import { Installation, Version } from '../../../../schemas/definitions/publishing.ts';
import { canonicalJson } from '../../../../schemas/json.ts';
import { path, send } from '../../../api/client.ts';
import { useAll, useChange } from '../../../api/queries.ts';
import { useSession } from '../../../api/session.ts';
import { Button } from '../../../ui/button.tsx';
import { ConfirmButton } from '../../../ui/dialog.tsx';
import { Checkbox, Select } from '../../../ui/fields.tsx';
import { formatTime } from '../../../ui/format.ts';
import { t } from '../../../ui/language.ts';
import { Badge, Notice } from '../../../ui/notice.tsx';
import { Failed, Loaded } from '../../../ui/states.tsx';
import { RunsLeftBehindButton } from '../../runs/move-offer.tsx';
import { MemberPicks } from '../forms/parts/picks.tsx';
import { asText, Spot } from '../forms/parts/spot.ts';
import { routeOf, stale, useInstall } from './change.ts';
import { Connections } from './connections.tsx';
import { Address, HandedOverAddresses, Polling, SigningSecret, Times } from './triggers.tsx';

/** The member's own installation of a workflow. */
export function InstallationPanel({ workflow }: { workflow: string }) {
  const titleId = useId();
  const installations = useAll('/installations', Installation, { refetchInterval: 15_000 });
  const versions = useAll(path`/workflows/${workflow}/versions`, Version);
  const installation = installations.data?.find((each) => each.workflow === workflow);
  return (
    <section key={workflow} aria-labelledby={titleId} className="panel stack">
      <div className="row">
        <h2 id={titleId}>{t('Your installation', 'Ihre Installation')}</h2>
        {installation && <Badge tone="good">Version {installation.version}</Badge>}
        {installation?.paused && <Badge tone="warn">{t('Paused', 'Pausiert')}</Badge>}
      </div>
      <Loaded query={installations}>
        {() => (
          <>
            <Loaded
              query={versions}
              empty={
                <p className="soft">
                  {t(
                    'It can be installed once it is published.',
                    'Er lässt sich installieren, sobald er veröffentlicht ist.',
                  )}
                </p>
              }
            >
              {(all) => (
                <VersionChoice workflow={workflow} versions={all} installed={installation?.version} />
              )}
            </Loaded>
            <RunsLeftBehindButton workflow={workflow} />
            {installation && <Installed installation={installation} />}
          </>
        )}
      </Loaded>
    </section>
  );
}

function VersionChoice({
  workflow,
  versions,
  installed,
}: {
  workflow: string;
  versions: Version[];
  installed?: number;
}) {
  const [install, [chosen, choose]] = [useInstall(workflow), useState<number>()];
  const newestFirst = versions.toSorted((a, b) => b.version - a.version);
  const version = chosen ?? newestFirst[0]?.version;
  return (
    <div className="stack tight">
      {!installed && (
        <p className="soft">
          {t(
            'Once installed, it runs for you and with your connections.',
            'Nach der Installation läuft er für Sie und mit Ihren Verbindungen.',
          )}
        </p>
      )}
      {versions.length > 1 && (
        <Select
          label={t('Version to install', 'Zu installierende Version')}
          options={newestFirst.map((each) => [
            String(each.version),
            `${each.version} · ${formatTime(each.publishedAt)}${each.version === installed ? t(' · installed', ' · installiert') : ''}`,
          ])}
          value={String(version)}
          onChange={(next) => choose(Number(next))}
        />
      )}
      {version === installed ? (
        version === newestFirst[0]?.version && (
          <p className="soft">{t('You have the newest version.', 'Sie haben die neueste Version.')}</p>
        )
      ) : (
        <div>
          <Button
            look="primary"
            isBusy={install.isPending}
            onClick={() => install.mutate({ version }, { onSuccess: () => choose(undefined) })}
          >
            {t(`Install version ${version}`, `Version ${version} installieren`)}
          </Button>
        </div>
      )}
      <Failed error={install.error} />
    </div>
  );
}

/** An installation does not name its trigger, but has the fields that it fills. */
const isOf = (type: 'schedule' | 'integration', { fields }: Installation) =>
  canonicalJson(fields) === canonicalJson(builtInFields[type]);

function Installed({ installation }: { installation: Installation }) {
  const { workflow, paused, webhookUrl, formUrl, hasSigningSecret, polling } = installation;
  const [{ me }, install] = [useSession(), useInstall(workflow)];
  const remove = useChange(() => send('DELETE', routeOf(workflow)), ...stale);
  const address = webhookUrl ?? formUrl;
  const startsByItself = !!address || isOf('schedule', installation) || isOf('integration', installation);
  const asked = install.isPending ? install.variables : {};
  const spotOf = (role: 'viewers' | 'operators') =>
    new Spot(asked[role] ?? installation[role], (ids) => install.mutate({ [role]: listOf(ids).map(asText) }));
  return (
    <>
      {installation.awaitsHandover && (
        <Notice tone="warn" action={<Link href="/inbox">{t('Open the inbox', 'Eingang öffnen')}</Link>}>
          {t(
            'It was handed over to you, and uses your connections only once you accept it or choose them here.',
            'Er wurde Ihnen übergeben und nutzt Ihre Verbindungen erst, wenn Sie ihn annehmen oder sie hier wählen.',
          )}
        </Notice>
      )}
      {installation.connections && <Connections installation={installation} />}
      {(startsByItself || paused) && (
        <Checkbox
          role="switch"
          label={t('Paused', 'Pausiert')}
          hint={t(
            'While paused, only you start runs. Nothing is caught up later.',
            'Während der Pause können nur Sie Läufe starten. Nichts wird nachgeholt.',
          )}
          value={asked.paused ?? paused}
          onChange={(isOn) => install.mutate({ paused: isOn })}
        />
      )}
      {address && <Address workflow={workflow} address={address} isForm={!webhookUrl} />}
      {installation.handedOverUrls && <HandedOverAddresses addresses={installation.handedOverUrls} />}
      {hasSigningSecret !== undefined && <SigningSecret workflow={workflow} isSet={hasSigningSecret} />}
      {isOf('schedule', installation) && !paused && <Times workflow={workflow} />}
      {polling && <Polling key={polling.polledAt} workflow={workflow} polling={polling} />}
      <MemberPicks
        by="id"
        except={me.id}
        spot={spotOf('viewers')}
        label={t('Viewers', 'Mitlesende')}
        hint={t(
          'They can see the runs that start from now on.',
          'Diese Personen sehen die Läufe, die ab jetzt starten.',
        )}
      />
      <MemberPicks
        by="id"
        except={me.id}
        spot={spotOf('operators')}
        label={t('Operators', 'Betreuende')}
        hint={t(
          'They see all its runs, hear when one stops, and may retry, resume, cancel, move and undo them. They gain no approval.',
          'Diese Personen sehen alle Läufe, erfahren, wenn einer anhält, und dürfen sie wiederholen, fortsetzen, abbrechen, umziehen und zurücknehmen. Ein Recht zur Freigabe erhalten sie dadurch nicht.',
        )}
      />
      <Failed error={install.error} />
      <div>
        <ConfirmButton
          label={t('Uninstall', 'Deinstallieren')}
          title={t('Remove your installation?', 'Ihre Installation entfernen?')}
          change={remove}
        >
          {t(
            'It starts no more runs for you, and any address of it stops working. Its runs stay.',
            'Er startet keine Läufe mehr für Sie, und seine Adresse wird ungültig, falls er eine hat. Die Läufe bleiben.',
          )}
        </ConfirmButton>
      </div>
    </>
  );
}
