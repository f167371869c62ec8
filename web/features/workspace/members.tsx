import { Bot, UserPlus } from 'lucide-react';
import { useState } from 'react';
import { Invitation } from '../../../schemas/workspaces/invitations.ts';
import type { Member } from '../../../schemas/workspaces/members.ts';
import { path } from '../../api/client.ts';
import { useAll } from '../../api/queries.ts';
import { useSession } from '../../api/session.ts';
import { Button } from '../../ui/button.tsx';
import { DeleteButton } from '../../ui/delete-button.tsx';
import { formatEuros, formatTime } from '../../ui/format.ts';
import { t } from '../../ui/language.ts';
import { Badge, Notice } from '../../ui/notice.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Table } from '../../ui/table.tsx';
import { AddMemberDialog, EditMemberDialog, roles } from './member-dialogs.tsx';
import { FormerMembers, RemoveMemberDialog } from './removal.tsx';
import { useMembers } from './use-members.ts';

export function Members() {
  const { me, isAdmin } = useSession();
  const [adding, setAdding] = useState<'person' | 'program'>();
  const [editing, setEditing] = useState<Member>();
  const [removing, setRemoving] = useState<Member>();
  const [resumed, setResumed] = useState(0);
  const actionsFor = (member: Member) => (
    <>
      {isAdmin && (
        <Button
          look="quiet"
          aria-label={t(`Edit ${member.name}`, `${member.name} bearbeiten`)}
          onClick={() => setEditing(member)}
        >
          {t('Edit', 'Bearbeiten')}
        </Button>
      )}
      {(isAdmin || member.id === me.id) && (
        <Button look="quiet" onClick={() => setRemoving(member)}>
          {member.id === me.id ? t('Leave', 'Verlassen') : t('Remove', 'Entfernen')}
        </Button>
      )}
    </>
  );
  return (
    <>
      {isAdmin && (
        <div className="row">
          <Button look="primary" icon={UserPlus} onClick={() => setAdding('person')}>
            {t('Invite a person', 'Person einladen')}
          </Button>
          <Button icon={Bot} onClick={() => setAdding('program')}>
            {t('Add a service account', 'Dienstkonto anlegen')}
          </Button>
        </div>
      )}
      {resumed > 0 && (
        <Notice tone="good">
          {t(`Runs that were resumed: ${resumed}`, `Fortgesetzte Läufe: ${resumed}`)}
        </Notice>
      )}
      <Loaded query={useMembers()}>
        {(members) => (
          <Table
            label={t('Members', 'Mitglieder')}
            items={members}
            keyOf={({ id }) => id}
            columns={[
              {
                title: 'Name',
                cell: ({ id, name, unverified, disabled }) => (
                  <>
                    {name} {id === me.id && <Badge tone="info">{t('You', 'Sie')}</Badge>}{' '}
                    {unverified && (
                      <Badge tone="warn">{t('Unverified email', 'Adresse nicht bestätigt')}</Badge>
                    )}{' '}
                    {disabled && <Badge tone="bad">{t('Disabled', 'Gesperrt')}</Badge>}
                  </>
                ),
              },
              {
                title: t('Email', 'E-Mail'),
                isMinor: true,
                cell: ({ email }) => email ?? <Badge>{t('Service account', 'Dienstkonto')}</Badge>,
              },
              { title: t('Role', 'Rolle'), cell: ({ role }) => roles[role] },
              {
                title: t('Monthly limit', 'Monatslimit'),
                kind: 'number',
                isMinor: true,
                cell: ({ monthlyLimitEur: limit }) => limit !== undefined && formatEuros(limit),
              },
              { title: t('Actions', 'Aktionen'), kind: 'actions', cell: actionsFor },
            ]}
          />
        )}
      </Loaded>
      {isAdmin && <FormerMembers />}
      {isAdmin && <Invitations />}
      {adding && <AddMemberDialog isPerson={adding === 'person'} onClose={() => setAdding(undefined)} />}
      {editing && (
        <EditMemberDialog member={editing} onResumed={setResumed} onClose={() => setEditing(undefined)} />
      )}
      {removing && <RemoveMemberDialog member={removing} onClose={() => setRemoving(undefined)} />}
    </>
  );
}

function Invitations() {
  const title = t('Open invitations', 'Offene Einladungen');
  return (
    <section className="stack tight">
      <h2>{title}</h2>
      <Loaded
        query={useAll('/invitations', Invitation)}
        empty={<p className="soft">{t('None.', 'Keine.')}</p>}
      >
        {(invitations) => (
          <Table
            label={title}
            items={invitations}
            keyOf={({ id }) => id}
            columns={[
              { title: t('Email', 'E-Mail'), cell: ({ email }) => email },
              { title: t('Role', 'Rolle'), cell: ({ role }) => roles[role] },
              {
                title: t('Good until', 'Gültig bis'),
                isMinor: true,
                cell: ({ expiresAt }) => formatTime(expiresAt),
              },
              {
                title: t('Actions', 'Aktionen'),
                kind: 'actions',
                cell: ({ id, email }) => (
                  <DeleteButton
                    route={path`/invitations/${id}`}
                    label={t('Withdraw', 'Zurückziehen')}
                    name={t(`the invitation of ${email}`, `Einladung an ${email}`)}
                  >
                    {t('Its link stops working.', 'Der Link gilt dann nicht mehr.')}
                  </DeleteButton>
                ),
              },
            ]}
          />
        )}
      </Loaded>
    </section>
  );
}
