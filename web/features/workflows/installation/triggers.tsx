import { useState } from 'react';
import type { Installation } from '../../../../schemas/definitions/publishing.ts';
import { ScheduleTimes } from '../../../../schemas/triggers/times.ts';
import { send } from '../../../api/client.ts';
import { useChange, useGet } from '../../../api/queries.ts';
import { Button } from '../../../ui/button.tsx';
import { Copyable } from '../../../ui/copy.tsx';
import { ConfirmButton } from '../../../ui/dialog.tsx';
import { TextInput } from '../../../ui/fields.tsx';
import { formatAgo, formatTime } from '../../../ui/format.ts';
import { read, t } from '../../../ui/language.ts';
import { Notice } from '../../../ui/notice.tsx';
import { Failed, Loaded } from '../../../ui/states.tsx';
import { NextTimes } from '../forms/parts/times.tsx';
import { routeOf, stale, useInstall } from './change.ts';

export function Address({
  workflow,
  address,
  isForm,
}: {
  workflow: string;
  address: string;
  isForm: boolean;
}) {
  const rotate = useChange(() => send('POST', `${routeOf(workflow)}/rotate`), ...stale);
  return (
    <div className="stack tight">
      <h3>
        {isForm
          ? t('Address of the form', 'Adresse des Formulars')
          : t('Address of the webhook', 'Adresse des Webhooks')}
      </h3>
      <Copyable text={address} />
      <p className="soft">
        {t('Whoever has it can start runs in your name.', 'Wer sie hat, kann in Ihrem Namen Läufe starten.')}
      </p>
      <div className="row">
        <ConfirmButton
          look="plain"
          label={t('Replace the address', 'Adresse ersetzen')}
          title={t('Replace the address?', 'Adresse ersetzen?')}
          change={rotate}
        >
          {t('The old one stops working at once.', 'Die alte funktioniert sofort nicht mehr.')}
        </ConfirmButton>
        {isForm && (
          <a href={address} target="_blank" rel="noreferrer">
            {t('Open the form', 'Formular öffnen')}
          </a>
        )}
      </div>
    </div>
  );
}

export function HandedOverAddresses({ addresses }: { addresses: string[] }) {
  return (
    <div className="stack tight">
      <h3>{t('Addresses that were handed over', 'Übergebene Adressen')}</h3>
      {addresses.map((address) => (
        <Copyable key={address} text={address} />
      ))}
      <p className="soft">
        {t(
          'They start runs for you too, until you replace your address or uninstall.',
          'Auch sie starten Läufe für Sie, bis Sie Ihre Adresse ersetzen oder deinstallieren.',
        )}
      </p>
    </div>
  );
}

export function SigningSecret({ workflow, isSet }: { workflow: string; isSet: boolean }) {
  const [install, [signingSecret, setSecret]] = [useInstall(workflow), useState('')];
  return (
    <form
      className="stack tight"
      onSubmit={(event) => {
        event.preventDefault();
        install.mutate({ signingSecret }, { onSuccess: () => setSecret('') });
      }}
    >
      {!isSet && (
        <Notice tone="warn">
          {t(
            'The sender is refused until the signing secret is saved.',
            'Ohne das Signaturgeheimnis wird der Absender abgewiesen.',
          )}
        </Notice>
      )}
      <TextInput
        required
        type="password"
        autoComplete="new-password"
        label={t('Signing secret', 'Signaturgeheimnis')}
        hint={
          isSet
            ? t('One is saved. It is never shown.', 'Eines ist gespeichert. Es wird nie angezeigt.')
            : t(
                'The sender gives it to you. For Meta it is the verify token.',
                'Sie erhalten es vom Absender. Bei Meta ist es das Verifizierungstoken.',
              )
        }
        problem={install.error?.message}
        value={signingSecret}
        onChange={setSecret}
      />
      <div>
        <Button type="submit" isBusy={install.isPending}>
          {isSet
            ? t('Replace the secret', 'Geheimnis ersetzen')
            : t('Save the secret', 'Geheimnis speichern')}
        </Button>
      </div>
    </form>
  );
}

export function Times({ workflow }: { workflow: string }) {
  const times = useGet(`${routeOf(workflow)}/times`, ScheduleTimes, {
    query: { limit: 5 },
    refetchInterval: 60_000,
  });
  return <Loaded query={times}>{({ items }) => <NextTimes times={items} />}</Loaded>;
}

export function Polling({
  workflow,
  polling: { since, polledAt, error, unread },
}: {
  workflow: string;
  polling: NonNullable<Installation['polling']>;
}) {
  const retry = useChange(() => send('POST', `${routeOf(workflow)}/retry-events`), ...stale);
  return (
    <div className="stack tight">
      <h3>{t('Events', 'Ereignisse')}</h3>
      <p className="soft">
        {since
          ? t(
              `Events since ${formatTime(since)} start runs.`,
              `Ereignisse seit ${formatTime(since)} starten Läufe.`,
            )
          : t(
              'It begins when the service first answers.',
              'Es beginnt, sobald der Dienst erstmals antwortet.',
            )}{' '}
        {polledAt && `${t('Last checked', 'Zuletzt geprüft')}: ${formatAgo(polledAt)}`}
      </p>
      {error && (
        <Notice
          tone="bad"
          title={`${t('The last check failed', 'Die letzte Prüfung schlug fehl')} (${formatAgo(error.at)})`}
        >
          {error.needsConnection
            ? t(
                'Its connection was missing or refused. Choose or renew it on this page.',
                'Die Verbindung fehlte oder wurde abgewiesen. Wählen oder erneuern Sie sie auf dieser Seite.',
              )
            : read(error.message)}
        </Notice>
      )}
      {unread.length > 0 && (
        <Notice
          tone="warn"
          title={t(
            `Events that could not be loaded: ${unread.length}`,
            `Ereignisse, die nicht geladen werden konnten: ${unread.length}`,
          )}
          action={
            <Button isBusy={retry.isPending} disabled={retry.isSuccess} onClick={() => retry.mutate()}>
              {retry.isSuccess
                ? t('At the next check', 'Bei der nächsten Prüfung')
                : t('Try again', 'Erneut versuchen')}
            </Button>
          }
        >
          {[...new Set(unread.map(({ cause }) => `${read(cause)}.`))].slice(-3).join(' ')}
        </Notice>
      )}
      <Failed error={retry.error} />
    </div>
  );
}
