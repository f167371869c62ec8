import { LogOut } from 'lucide-react';
import { useState } from 'react';
import { SignInWays } from '../../../schemas/accounts/accounts.ts';
import { limits } from '../../../schemas/limits.ts';
import { send } from '../../api/client.ts';
import { useChange, useGet } from '../../api/queries.ts';
import { useSession } from '../../api/session.ts';
import { forgetUnsent } from '../../api/unsent.ts';
import { Button } from '../../ui/button.tsx';
import { FormDialog } from '../../ui/dialog.tsx';
import { TextInput } from '../../ui/fields.tsx';
import { formatTime } from '../../ui/format.ts';
import { t } from '../../ui/language.ts';
import { Notice } from '../../ui/notice.tsx';
import { Page } from '../../ui/page.tsx';
import { Failed } from '../../ui/states.tsx';
import { Absence } from './absence.tsx';
import { Notices } from './notices.tsx';
import { Preferences } from './preferences.tsx';

export default function Account() {
  const { account } = useSession();
  const ways = useGet('/session/ways', SignInWays).data;
  const [isChanging, setChanging] = useState(false);
  const signOut = useChange(async (everywhere: boolean) => {
    await send('DELETE', '/session', { query: { everywhere } });
    forgetUnsent();
    location.assign('/sign-in');
  });
  return (
    <Page
      width="narrow"
      title={t('Account', 'Konto')}
      description={`${account.name} · ${account.email}`}
      actions={
        <Button icon={LogOut} onClick={() => signOut.mutate(false)}>
          {t('Sign out', 'Abmelden')}
        </Button>
      }
    >
      <Failed error={signOut.error} />
      {account.handedOver?.map(({ workspace, to, at }) => (
        <Notice key={at} title={`${workspace} · ${formatTime(at)}`}>
          {t(
            `Your workflows and your open and failed runs were handed to ${to}, who can see those runs.`,
            `Ihre Workflows und Ihre offenen und fehlgeschlagenen Läufe wurden an ${to} übergeben. Diese Person sieht die Läufe.`,
          )}
        </Notice>
      ))}
      {account.unverified && ways && <Unverified canMail={ways.mail} />}
      <Preferences />
      <Absence />
      <Notices />
      <section className="panel stack">
        <h2>{t('Signing in', 'Anmeldung')}</h2>
        <div className="row">
          {ways?.password && (
            <Button onClick={() => setChanging(true)}>{t('Change password', 'Passwort ändern')}</Button>
          )}
          <Button onClick={() => signOut.mutate(true)}>{t('Sign out everywhere', 'Überall abmelden')}</Button>
          <a href="/account">{t('Linked accounts', 'Verknüpfte Konten')}</a>
        </div>
      </section>
      {isChanging && <PasswordDialog onClose={() => setChanging(false)} />}
    </Page>
  );
}

function Unverified({ canMail }: { canMail: boolean }) {
  const ask = useChange(() => send('POST', '/account/verification-mail'));
  const remedy = canMail
    ? ask.isSuccess && t('A link is on its way to you.', 'Ein Link ist per E-Mail an Sie unterwegs.')
    : t('Ask the operator to verify it.', 'Bitten Sie den Betreiber, sie zu bestätigen.');
  return (
    <>
      <Notice
        tone="warn"
        title={t('Your email is not verified', 'Ihre Adresse ist nicht bestätigt')}
        action={
          canMail &&
          !ask.isSuccess && (
            <Button onClick={() => ask.mutate(undefined)}>{t('Send me a link', 'Link senden')}</Button>
          )
        }
      >
        <p>
          {t(
            'Your decisions are marked so, and resetting your password would end your keys, connections and installations.',
            'Ihre Entscheidungen tragen diesen Vermerk, und das Zurücksetzen des Passworts würde Ihre Schlüssel, Verbindungen und Installationen beenden.',
          )}{' '}
          {remedy}
        </p>
      </Notice>
      <Failed error={ask.error} />
    </>
  );
}

function PasswordDialog({ onClose }: { onClose: () => void }) {
  const [currentPassword, setCurrent] = useState('');
  const [newPassword, setNew] = useState('');
  const save = useChange(() => send('POST', '/account/password', { body: { currentPassword, newPassword } }));
  const { min } = limits.passwordCharacters;
  return (
    <FormDialog
      title={t('Change password', 'Passwort ändern')}
      action={t('Save', 'Speichern')}
      change={save}
      onClose={onClose}
    >
      <TextInput
        required
        type="password"
        autoComplete="current-password"
        label={t('Current password', 'Aktuelles Passwort')}
        value={currentPassword}
        onChange={setCurrent}
      />
      <TextInput
        required
        type="password"
        autoComplete="new-password"
        minLength={min}
        label={t('New password', 'Neues Passwort')}
        hint={t(
          `At least ${min} characters. Your other sessions will end.`,
          `Mindestens ${min} Zeichen. Ihre anderen Sitzungen enden.`,
        )}
        value={newPassword}
        onChange={setNew}
      />
    </FormDialog>
  );
}
