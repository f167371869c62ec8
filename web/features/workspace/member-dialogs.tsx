import { useState } from 'react';
import { SignInWays } from '../../../schemas/accounts/accounts.ts';
import { NewInvitation } from '../../../schemas/workspaces/invitations.ts';
import { ChangedMember, ServiceAccount, type Member } from '../../../schemas/workspaces/members.ts';
import { call, path } from '../../api/client.ts';
import { useChange, useGet } from '../../api/queries.ts';
import { Dialog, FormDialog } from '../../ui/dialog.tsx';
import { Checkbox, Select, TextInput } from '../../ui/fields.tsx';
import { t } from '../../ui/language.ts';
import { eurosAsText, readEuros } from './euros.ts';
import { SecretDialog } from '../../ui/secret-dialog.tsx';

type Role = Member['role'];

export const roles: Record<Role, string> = {
  admin: 'Admin',
  developer: t('Developer', 'Entwickler'),
  user: t('User', 'Nutzer'),
};

function RoleSelect({ kept, ...props }: { value: Role; onChange: (role: Role) => void; kept?: Role }) {
  const offered = new Set<Role>(['user', 'admin', kept ?? 'user']);
  return (
    <Select
      {...props}
      label={t('Role', 'Rolle')}
      hint={t(
        'An admin builds and manages. A user uses what others have built.',
        'Ein Admin baut und verwaltet. Ein Nutzer verwendet, was andere gebaut haben.',
      )}
      options={[...offered].map((role) => [role, roles[role]] as const)}
    />
  );
}

export function AddMemberDialog({ isPerson, onClose }: { isPerson: boolean; onClose: () => void }) {
  const [who, setWho] = useState('');
  const [role, setRole] = useState<Role>('user');
  const add = useChange(
    async () =>
      isPerson
        ? (await call('POST', '/invitations', NewInvitation, { body: { email: who, role } })).url
        : (await call('POST', '/service-accounts', ServiceAccount, { body: { name: who, role } })).key,
    '/invitations',
    '/members',
  );
  const isMailed = useGet('/session/ways', SignInWays).data?.mail;
  if (add.isSuccess && add.data === undefined) {
    return (
      <Dialog title={t('The invitation', 'Die Einladung')} onClose={onClose}>
        <p>{t(`A link was mailed to ${who}.`, `Ein Link wurde an ${who} gesendet.`)}</p>
      </Dialog>
    );
  }
  if (add.data) {
    return (
      <SecretDialog
        title={
          isPerson ? t('The invitation', 'Die Einladung') : t('Its API key', 'API-Schlüssel des Dienstkontos')
        }
        secret={add.data}
        onClose={onClose}
      >
        {isPerson && t(`Give this link to ${who} alone.`, `Geben Sie diesen Link nur ${who}.`)}
      </SecretDialog>
    );
  }
  const invite = isMailed ? t('Send the invitation', 'Einladung senden') : t('Make a link', 'Link erzeugen');
  const title = isPerson
    ? t('Invite a person', 'Person einladen')
    : t('Add a service account', 'Dienstkonto anlegen');
  return (
    <FormDialog
      staysOpen
      title={title}
      action={isPerson ? invite : t('Add', 'Anlegen')}
      change={add}
      onClose={onClose}
    >
      <TextInput
        required
        type={isPerson ? 'email' : 'text'}
        label={isPerson ? t('Email', 'E-Mail') : 'Name'}
        value={who}
        onChange={setWho}
      />
      <RoleSelect value={role} onChange={setRole} />
    </FormDialog>
  );
}

export function EditMemberDialog({
  member,
  onResumed,
  onClose,
}: {
  member: Member;
  onResumed: (count: number) => void;
  onClose: () => void;
}) {
  const [role, setRole] = useState(member.role);
  const [limit, setLimit] = useState(eurosAsText(member.monthlyLimitEur));
  const [resume, setResume] = useState(true);
  const isLimitChanged =
    member.monthlyLimitEur !== undefined && limit !== eurosAsText(member.monthlyLimitEur);
  const save = useChange(
    async () => {
      const { resumed = 0 } = await call('PUT', path`/members/${member.id}`, ChangedMember, {
        body: {
          role: role === member.role ? undefined : role,
          monthlyLimitEur: readEuros(limit),
          resume: isLimitChanged && resume,
        },
      });
      onResumed(resumed);
    },
    '/runs',
    '/inbox',
    '/members',
    '/account',
    '/credit',
  );
  return (
    <FormDialog title={member.name} action={t('Save', 'Speichern')} change={save} onClose={onClose}>
      <RoleSelect value={role} onChange={setRole} kept={member.role} />
      <TextInput
        inputMode="decimal"
        label={t('Monthly limit in euros', 'Monatslimit in Euro')}
        hint={t('For model calls. Empty for none.', 'Für Modellaufrufe. Leer heißt: keines.')}
        value={limit}
        onChange={setLimit}
      />
      {isLimitChanged && (
        <Checkbox
          label={t(
            'Resume the runs that have stopped at this limit',
            'Läufe fortsetzen, die an diesem Limit angehalten haben',
          )}
          value={resume}
          onChange={setResume}
        />
      )}
    </FormDialog>
  );
}
