import { KeyRound, Plus } from 'lucide-react';
import { useState } from 'react';
import { ApiKey, NewApiKey } from '../../../schemas/workspaces/keys.ts';
import { call, path } from '../../api/client.ts';
import { useAll, useChange } from '../../api/queries.ts';
import { useSession } from '../../api/session.ts';
import { Button } from '../../ui/button.tsx';
import { DeleteButton } from '../../ui/delete-button.tsx';
import { FormDialog } from '../../ui/dialog.tsx';
import { Select, TextInput } from '../../ui/fields.tsx';
import { formatAgo, formatTime } from '../../ui/format.ts';
import { t } from '../../ui/language.ts';
import { Badge } from '../../ui/notice.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Table } from '../../ui/table.tsx';
import { SecretDialog } from '../../ui/secret-dialog.tsx';
import { useMemberNames, useMembers } from './use-members.ts';

const never = t('Never', 'Nie');

const scopeBadges = { mcp: t('MCP only', 'Nur MCP'), decide: t('Decides only', 'Nur Entscheidungen') };

const scopeHints: Partial<Record<string, string>> = {
  mcp: t(
    `It starts and follows installed workflows at ${location.origin}/mcp, and can decide nothing.`,
    `Er startet und verfolgt installierte Workflows unter ${location.origin}/mcp und kann nichts entscheiden.`,
  ),
  decide: t(
    'It reads the inbox, and settles approvals and questions. A chat service needs no more.',
    'Er liest den Eingang und erledigt Freigaben und Fragen. Mehr braucht ein Chat-Dienst nicht.',
  ),
};

export function Keys() {
  const [isAdding, setAdding] = useState(false);
  const nameOf = useMemberNames();
  return (
    <>
      <div className="row apart">
        <p className="soft">
          {t(
            'A key acts as its member, on the command line and in ',
            'Ein Schlüssel handelt im Namen seines Mitglieds, auf der Kommandozeile und in ',
          )}
          <a href="/api/v1/docs">{t('the API', 'der API')}</a>.
        </p>
        <Button look="primary" icon={Plus} onClick={() => setAdding(true)}>
          {t('New key', 'Neuer Schlüssel')}
        </Button>
      </div>
      <Loaded
        query={useAll('/keys', ApiKey)}
        empty={<Empty icon={KeyRound} title={t('No keys yet', 'Noch keine Schlüssel')} />}
      >
        {(keys) => (
          <Table
            label={t('API keys', 'API-Schlüssel')}
            items={keys}
            keyOf={({ id }) => id}
            columns={[
              {
                title: 'Name',
                cell: ({ id, name, scope }) => (
                  <>
                    {name} {scope !== 'all' && <Badge>{scopeBadges[scope]}</Badge>}
                    <br />
                    <code className="soft">{id}</code>
                  </>
                ),
              },
              { title: t('Member', 'Mitglied'), cell: ({ member }) => nameOf(member) },
              {
                title: t('Last used', 'Zuletzt genutzt'),
                isMinor: true,
                cell: ({ lastUsedAt }) => (lastUsedAt ? formatAgo(lastUsedAt) : never),
              },
              {
                title: t('Expires', 'Läuft ab'),
                isMinor: true,
                cell: ({ expiresAt }) => (expiresAt ? formatTime(expiresAt) : never),
              },
              {
                title: t('Actions', 'Aktionen'),
                kind: 'actions',
                cell: ({ id, name }) => (
                  <DeleteButton route={path`/keys/${id}`} label={t('Revoke', 'Widerrufen')} name={name}>
                    {t(
                      'Whatever uses this key, or a key that was made with it, is refused from now on.',
                      'Was diesen Schlüssel oder einen mit ihm erzeugten nutzt, wird ab sofort abgewiesen.',
                    )}
                  </DeleteButton>
                ),
              },
            ]}
          />
        )}
      </Loaded>
      {isAdding && <NewKeyDialog onClose={() => setAdding(false)} />}
    </>
  );
}

function NewKeyDialog({ onClose }: { onClose: () => void }) {
  const { me, isAdmin } = useSession();
  const programs = useMembers().data?.filter(({ email }) => isAdmin && email === undefined) ?? [];
  const [name, setName] = useState('');
  const [member, setMember] = useState(me.id);
  const [scope, setScope] = useState('all');
  const [days, setDays] = useState('');
  const add = useChange(() => {
    const expiresAt = days ? new Date(Date.now() + Number(days) * 86_400_000).toISOString() : undefined;
    return call('POST', '/keys', NewApiKey, { body: { name, member, scope, expiresAt } });
  }, '/keys');
  const title = t('New key', 'Neuer Schlüssel');
  if (add.data) return <SecretDialog title={title} secret={add.data.key} onClose={onClose} />;
  return (
    <FormDialog
      staysOpen
      title={title}
      action={t('Make key', 'Schlüssel erzeugen')}
      change={add}
      onClose={onClose}
    >
      <TextInput required label="Name" value={name} onChange={setName} />
      {programs.length > 0 && (
        <Select
          label={t('For', 'Für')}
          hint={
            member === me.id
              ? undefined
              : t('It works while you are an admin here.', 'Er gilt, solange Sie hier Admin sind.')
          }
          value={member}
          onChange={setMember}
          options={[me, ...programs].map((each) => [each.id, each.name] as const)}
        />
      )}
      <Select
        label={t('Good for', 'Gilt für')}
        hint={scopeHints[scope]}
        value={scope}
        onChange={setScope}
        options={[
          ['all', t('All that its member may do', 'Alles, was sein Mitglied darf')],
          ['decide', t('Deciding only', 'Nur Entscheidungen')],
          ['mcp', t('An MCP client only', 'Nur einen MCP-Client')],
        ]}
      />
      <Select
        label={t('Expires', 'Läuft ab')}
        value={days}
        onChange={setDays}
        options={[
          ['', never],
          ...['30', '90', '365'].map((count) => [count, t(`In ${count} days`, `In ${count} Tagen`)] as const),
        ]}
      />
    </FormDialog>
  );
}
