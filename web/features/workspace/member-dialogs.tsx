import { useState } from 'react';
import { SignInWays } from '../../../schemas/accounts/accounts.ts';
import { NewInvitation } from '../../../schemas/workspaces/invitations.ts';
import { ServiceAccount, type Member } from '../../../schemas/workspaces/members.ts';
import { call, path, send } from '../../api/client.ts';
import { useChange, useGet } from '../../api/queries.ts';
import { useSession } from '../../api/session.ts';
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
        title={isPerson ? t('The invitation', 'Die Einladung') : t('Its API key', 'Sein API-Schlüssel')}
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

export function EditMemberDialog({ member, onClose }: { member: Member; onClose: () => void }) {
  const [role, setRole] = useState(member.role);
  const [limit, setLimit] = useState(eurosAsText(member.monthlyLimitEur));
  const save = useChange(
    async () =>
      send('PUT', path`/members/${member.id}`, {
        body: { role: role === member.role ? undefined : role, monthlyLimitEur: readEuros(limit) },
      }),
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
    </FormDialog>
  );
}

export function RemoveMemberDialog({ member, onClose }: { member: Member; onClose: () => void }) {
  const isMe = useSession().me.id === member.id;
  const [cancelRuns, setCancelRuns] = useState(false);
  const remove = useChange(
    async () => {
      await send('DELETE', path`/members/${member.id}`, { query: { cancelRuns } });
      if (isMe) location.assign('/app/');
    },
    '/members',
    '/keys',
  );
  return (
    <FormDialog
      isDangerous
      title={
        isMe
          ? t('Leave this workspace?', 'Diesen Arbeitsbereich verlassen?')
          : t(`Remove ${member.name}?`, `${member.name} entfernen?`)
      }
      action={isMe ? t('Leave', 'Verlassen') : t('Remove', 'Entfernen')}
      change={remove}
      onClose={onClose}
    >
      <p>
        {t(
          'Keys, connections and installations end at once, and open runs stop before their next call. Workflows stay. So do keys that they made for service accounts: replace those of which they may have a copy.',
          'Schlüssel, Verbindungen und Installationen enden sofort, und offene Läufe halten vor dem nächsten Aufruf an. Workflows bleiben, ebenso Schlüssel, die das Mitglied für Dienstkonten erzeugt hat. Ersetzen Sie die, von denen es eine Kopie haben könnte.',
        )}
      </p>
      <Checkbox
        label={t('Cancel the open runs', 'Offene Läufe abbrechen')}
        value={cancelRuns}
        onChange={setCancelRuns}
      />
    </FormDialog>
  );
}
