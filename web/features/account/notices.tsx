import { useState } from 'react';
import { Notifications, type NotificationRequest } from '../../../schemas/notices/notices.ts';
import { call } from '../../api/client.ts';
import { useChange, useGet } from '../../api/queries.ts';
import { Button } from '../../ui/button.tsx';
import { FormDialog } from '../../ui/dialog.tsx';
import { Checkbox, TextInput } from '../../ui/fields.tsx';
import { formatTime } from '../../ui/format.ts';
import { read, t } from '../../ui/language.ts';
import { Notice } from '../../ui/notice.tsx';
import { SecretDialog } from '../../ui/secret-dialog.tsx';
import { Failed, Loaded } from '../../ui/states.tsx';

const route = '/notifications';
const put = (body: NotificationRequest) => call('PUT', route, Notifications, { body });

export function Notices() {
  const [isAdding, setAdding] = useState(false);
  const change = useChange(put, route);
  const test = useChange(() => call('POST', `${route}/test`, Notifications), route);
  const hasArrived = test.data && Object.values(test.data.failures).every((failure) => !failure);
  return (
    <section className="panel stack">
      <div>
        <h2>{t('Notices', 'Benachrichtigungen')}</h2>
        <p className="soft">
          {t(
            'When something waits for you in this workspace, or fails.',
            'Wenn in diesem Arbeitsbereich etwas auf Sie wartet oder fehlschlägt.',
          )}
        </p>
      </div>
      <Loaded query={useGet(route, Notifications)}>
        {({ mail, canMail, webhookHost, failures }) => (
          <>
            <Checkbox
              role="switch"
              label={t('By mail', 'Per E-Mail')}
              hint={
                !canMail && t('This Stellwerk has no mail server.', 'Dieses Stellwerk hat keinen Mailserver.')
              }
              disabled={!canMail}
              value={mail && canMail}
              onChange={(isOn) => change.mutate({ mail: isOn })}
            />
            <div className="row">
              {webhookHost ? (
                <Button onClick={() => change.mutate({ webhookUrl: null })}>
                  {t(`Stop calling ${webhookHost}`, `${webhookHost} nicht mehr aufrufen`)}
                </Button>
              ) : (
                <Button onClick={() => setAdding(true)}>{t('Add a webhook', 'Webhook hinzufügen')}</Button>
              )}
              <Button
                disabled={!webhookHost && !(mail && canMail)}
                isBusy={test.isPending}
                onClick={() => test.mutate()}
              >
                {t('Send a test', 'Test senden')}
              </Button>
            </div>
            {Object.entries(failures).map(
              ([channel, failure]) =>
                failure && (
                  <Notice
                    key={channel}
                    tone="bad"
                  >{`${formatTime(failure.at)}: ${read(failure.message)}`}</Notice>
                ),
            )}
          </>
        )}
      </Loaded>
      {hasArrived && (
        <Notice tone="good">{t('The test was delivered.', 'Der Test wurde zugestellt.')}</Notice>
      )}
      <Failed error={change.error ?? test.error} />
      {isAdding && <WebhookDialog onClose={() => setAdding(false)} />}
    </section>
  );
}

function WebhookDialog({ onClose }: { onClose: () => void }) {
  const [webhookUrl, setUrl] = useState('');
  const add = useChange(() => put({ webhookUrl }), route);
  if (add.data?.signingSecret)
    return (
      <SecretDialog
        title={t('Its signing secret', 'Signaturgeheimnis des Webhooks')}
        secret={add.data.signingSecret}
        onClose={onClose}
      />
    );
  return (
    <FormDialog
      staysOpen
      title={t('Add a webhook', 'Webhook hinzufügen')}
      action={t('Save', 'Speichern')}
      change={add}
      onClose={onClose}
    >
      <TextInput required type="url" label={t('Address', 'Adresse')} value={webhookUrl} onChange={setUrl} />
    </FormDialog>
  );
}
