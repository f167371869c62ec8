import { Cpu, Plus } from 'lucide-react';
import { useState } from 'react';
import { Model, Provider } from '../../../schemas/models/providers.ts';
import { path } from '../../api/client.ts';
import { queryClient, useAll } from '../../api/queries.ts';
import { useSession } from '../../api/session.ts';
import { Button } from '../../ui/button.tsx';
import { DeleteButton } from '../../ui/delete-button.tsx';
import { formatEuros } from '../../ui/format.ts';
import { t } from '../../ui/language.ts';
import { Badge } from '../../ui/notice.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Table } from '../../ui/table.tsx';
import { AddModel } from './add-model.tsx';
import { CheckButton } from './provider-check.tsx';
import { ProviderDialog, tiers } from './provider-dialog.tsx';

const actions = {
  title: t('Actions', 'Aktionen'),
  kind: 'actions',
  cell: (model: Model) => <CheckButton model={model} />,
} as const;

export function Models() {
  const { isAdmin } = useSession();
  const empty = (
    <Empty icon={Cpu} title={t('No model yet', 'Noch kein Modell')}>
      {t(
        'Agent steps and chats need one. An admin adds a provider.',
        'Agentenschritte und Chats brauchen eines. Ein Admin fügt einen Anbieter hinzu.',
      )}
    </Empty>
  );
  return (
    <>
      <Loaded query={useAll('/models', Model)} empty={empty}>
        {(models) => (
          <Table
            label={t('Models', 'Modelle')}
            items={models}
            keyOf={({ id }) => id}
            columns={[
              {
                title: t('Model', 'Modell'),
                cell: ({ id, isDefault, isAllowed, hasPassedCheck }) => (
                  <>
                    {id} {isDefault && <Badge tone="info">{t('Default', 'Standard')}</Badge>}{' '}
                    {hasPassedCheck && <Badge tone="good">{t('Checked', 'Geprüft')}</Badge>}{' '}
                    {!isAllowed && <Badge tone="bad">{t('Refused: EU only', 'Gesperrt: nur EU')}</Badge>}
                  </>
                ),
              },
              {
                title: t('Hosted', 'Standort'),
                cell: ({ tier }) => (
                  <Badge tone={tier === 'worldwide' ? 'neutral' : 'good'}>{tiers[tier]}</Badge>
                ),
              },
              {
                title: t('A million tokens in / out', 'Eine Million Token: Eingabe / Ausgabe'),
                kind: 'number',
                isMinor: true,
                cell: ({ price }) =>
                  price
                    ? `${formatEuros(price.inputEur)} / ${formatEuros(price.outputEur)}`
                    : t('No price', 'Kein Preis'),
              },
              ...(isAdmin ? [actions] : []),
            ]}
          />
        )}
      </Loaded>
      {isAdmin && <Providers />}
    </>
  );
}

function Providers() {
  const [editing, setEditing] = useState<{ saved?: Provider }>();
  const title = t('Providers', 'Anbieter');
  return (
    <section className="stack">
      <div className="row apart">
        <h2>{title}</h2>
        <Button look="primary" icon={Plus} onClick={() => setEditing({})}>
          {t('Add a provider', 'Anbieter hinzufügen')}
        </Button>
      </div>
      <Loaded
        query={useAll('/providers', Provider)}
        empty={
          <p className="panel soft">
            {t('This workspace has none of its own.', 'Dieser Arbeitsbereich hat keine eigenen.')}
          </p>
        }
      >
        {(providers) => (
          <Table
            label={title}
            items={providers}
            keyOf={({ key }) => key}
            columns={[
              { title: t('Short name', 'Kurzname'), cell: ({ key }) => key },
              { title: t('Address', 'Adresse'), isMinor: true, cell: ({ baseUrl }) => baseUrl },
              { title: t('Models', 'Modelle'), kind: 'number', cell: ({ models }) => models.length },
              {
                title: t('Actions', 'Aktionen'),
                kind: 'actions',
                cell: (saved) => (
                  <>
                    <Button
                      look="quiet"
                      aria-label={t(`Edit ${saved.key}`, `${saved.key} bearbeiten`)}
                      onClick={() => setEditing({ saved })}
                    >
                      {t('Edit', 'Bearbeiten')}
                    </Button>
                    <DeleteButton
                      route={path`/providers/${saved.key}`}
                      name={saved.key}
                      onDeleted={() => void queryClient.invalidateQueries({ queryKey: ['/models'] })}
                    >
                      {t(
                        'Steps that name its models will stop.',
                        'Schritte, die seine Modelle nennen, halten an.',
                      )}
                    </DeleteButton>
                  </>
                ),
              },
            ]}
          />
        )}
      </Loaded>
      {editing?.saved && <ProviderDialog {...editing} onClose={() => setEditing(undefined)} />}
      {editing && !editing.saved && <AddModel onClose={() => setEditing(undefined)} />}
    </section>
  );
}
