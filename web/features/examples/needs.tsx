import { Check, CircleAlert, Plus } from 'lucide-react';
import { useState } from 'react';
import { Link } from 'wouter';
import { noRevision } from '../../../schemas/definitions/publishing.ts';
import { path, send } from '../../api/client.ts';
import { useChange } from '../../api/queries.ts';
import { useSession } from '../../api/session.ts';
import { Button } from '../../ui/button.tsx';
import { FormDialog } from '../../ui/dialog.tsx';
import { TextInput } from '../../ui/fields.tsx';
import { t } from '../../ui/language.ts';
import { ConnectDialog } from '../tools/connect-dialog.tsx';
import { AddModel } from '../workspace/add-model.tsx';
import type { Part } from './definitions.ts';
import styles from './examples.module.css';
import { integrations, titleOf } from './library.ts';
import { comesAlong, type Need } from './use-needs.ts';

const kinds: Record<Need['kind'], { label?: string; pageOf: (key: string) => string }> = {
  model: { pageOf: () => '/workspace/models' },
  connection: { label: t('Connection', 'Verbindung'), pageOf: () => '/tools' },
  integration: { label: t('Integration', 'Integration'), pageOf: (key) => path`/tools/integrations/${key}` },
  table: { label: t('Table', 'Tabelle'), pageOf: (key) => path`/tables/${key}` },
  workflow: { label: 'Workflow', pageOf: (key) => path`/workflows/${key}` },
};

export function NeedList({ needs }: { needs: Need[] }) {
  const { isAdmin } = useSession();
  const [adding, setAdding] = useState<Need>();
  const onClose = () => setAdding(undefined);
  const integration = integrations.find(({ key }) => key === adding?.key);
  function stateOf(need: Need) {
    const lacking = need.lacks?.join(', ');
    if (lacking)
      return <span>{t(`Lacks these tools: ${lacking}`, `Diese Werkzeuge fehlen: ${lacking}`)}</span>;
    if (need.isThere) return <span className="soft">{t('Is there', 'Vorhanden')}</span>;
    if (comesAlong(need)) return <span className="soft">{t('Comes with it', 'Wird angelegt')}</span>;
    if (!isAdmin && need.kind !== 'connection')
      return <span className="soft">{t('Missing: ask an admin', 'Fehlt: Fragen Sie einen Admin')}</span>;
    return (
      <Button
        aria-label={t(`Add: ${need.title}`, `Hinzufügen: ${need.title}`)}
        onClick={() => setAdding(need)}
      >
        {t('Add', 'Hinzufügen')}
      </Button>
    );
  }
  if (needs.length === 0) return <p>{t('Nothing else.', 'Nichts weiter.')}</p>;
  return (
    <>
      <ul className={styles.lines}>
        {needs.map((need) => {
          const { label, pageOf } = kinds[need.kind];
          const Icon = need.isThere && !need.lacks?.length ? Check : comesAlong(need) ? Plus : CircleAlert;
          return (
            <li key={need.kind + need.key}>
              <Icon aria-hidden />
              <span>
                {label && `${label}: `}
                {need.isThere ? <Link href={pageOf(need.key)}>{need.title}</Link> : need.title}
              </span>
              {stateOf(need)}
            </li>
          );
        })}
      </ul>
      {adding?.kind === 'model' && <AddModel onClose={onClose} />}
      {adding?.kind === 'connection' && <ConnectDialog service={adding.key} onClose={onClose} />}
      {integration && <AddressDialog integration={integration} onClose={onClose} />}
    </>
  );
}

/** The example knows the tools, and only the admin knows where they are. */
function AddressDialog({ integration, onClose }: { integration: Part; onClose: () => void }) {
  const [address, setAddress] = useState('');
  const isDatabase = 'database' in integration.definition;
  const save = useChange(
    () =>
      send('PUT', path`/integrations/${integration.key}`, {
        query: { revision: noRevision },
        body: {
          ...integration.definition,
          // What the example says of its own server need not hold for this one.
          hosting: undefined,
          ...(isDatabase ? { database: { url: address.trim() } } : { baseUrl: address.trim() }),
        },
      }),
    '/integrations',
    '/tools',
  );
  return (
    <FormDialog title={titleOf(integration)} action={t('Save', 'Speichern')} change={save} onClose={onClose}>
      <p>
        {t(
          "This adds an integration with the example's tools. Afterwards, fit them and the sign-in to your system under Tools.",
          'Das legt eine Integration mit den Werkzeugen des Beispiels an. Passen Sie diese und die Anmeldung danach unter „Werkzeuge“ an Ihr System an.',
        )}
      </p>
      <TextInput
        required
        type={isDatabase ? 'password' : 'url'}
        autoComplete="off"
        label={t('Address', 'Adresse')}
        hint={
          isDatabase
            ? 'postgres://USER:PASSWORD@HOST/DATABASE'
            : t(
                'Such as https://erp.example.com/api. The operator has to allow an address in your own network.',
                'Etwa https://erp.example.com/api. Eine Adresse im eigenen Netz muss der Betreiber erlauben.',
              )
        }
        value={address}
        onChange={setAddress}
      />
    </FormDialog>
  );
}
