import { useState } from 'react';
import { Authorization, Connection, ServiceView } from '../../../schemas/connections/connections.ts';
import type { Hosting } from '../../../schemas/definitions/integration.ts';
import { isJsonObject, own, type JsonObject } from '../../../schemas/json.ts';
import { capitalized } from '../../../schemas/waits/names.ts';
import { call, path } from '../../api/client.ts';
import { useAll, useChange } from '../../api/queries.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog, FormDialog } from '../../ui/dialog.tsx';
import { Checkbox, Select, TextArea, TextInput } from '../../ui/fields.tsx';
import { t } from '../../ui/language.ts';
import { Notice } from '../../ui/notice.tsx';
import { Failed, Loaded } from '../../ui/states.tsx';
import { HostingSelect } from './hosting-select.tsx';

interface ConnectProps {
  service: string;
  /** The connection to renew. Without it, a new one is made. */
  renew?: Connection;
  onConnected?: () => void;
  onClose: () => void;
}

/** All that names a connection, or says that one is missing. */
const stale = ['/connections', '/workflows', '/installations', '/conversations'];

export function ConnectDialog({ service: key, onClose, ...rest }: ConnectProps) {
  const [services, connections] = [useAll('/services', ServiceView), useAll('/connections', Connection)];
  const service = services.data?.find((each) => each.key === key);
  if (service && connections.data)
    return <Connect service={service} existing={connections.data} onClose={onClose} {...rest} />;
  return (
    <Dialog title={t('Connect', 'Verbinden')} onClose={onClose}>
      <Loaded query={services.data ? connections : services}>
        {() => <p>{t('There is no such service.', 'Diesen Dienst gibt es nicht.')}</p>}
      </Loaded>
    </Dialog>
  );
}

function freeKey(service: string, taken: string[]): string {
  for (let number = 1; ; number++) {
    const key = number === 1 ? service : `${service}-${number}`;
    if (!taken.includes(key)) return key;
  }
}

function Connect({
  service,
  existing,
  onClose,
  ...props
}: Omit<ConnectProps, 'service'> & { service: ServiceView; existing: Connection[] }) {
  const renew =
    props.renew ?? existing.find((each) => each.service === service.key && each.status === 'reconnect');
  const taken = existing.filter((each) => each !== renew && each.key !== renew?.key).map((each) => each.key);
  const [key, setKey] = useState(renew?.key ?? freeKey(service.key, taken));
  const canSignIn =
    service.methods.includes('oauth') && (!service.oauthProblem || !service.methods.includes('key'));
  const [method, setMethod] = useState(renew?.method ?? (canSignIn ? 'oauth' : 'key'));
  const [hosting, setHosting] = useState<Hosting>(renew?.hosting ?? 'worldwide');
  const [fields, setFields] = useState<JsonObject>(renew?.method === 'key' ? renew.fields : {});
  const [code, setCode] = useState('');
  const [fullAccess, setFullAccess] = useState<boolean>();

  const route = path`/connections/${key}`;
  const body = { service: service.key, hosting: service.hosting === 'connection' ? hosting : undefined };
  const authorize = useChange(() =>
    call('POST', `${route}/authorize`, Authorization, { body: { ...body, fullAccess } }),
  );
  const connect = useChange(
    async () => {
      if (taken.includes(key))
        throw new Error(
          t('You have a connection of this name.', 'Sie haben schon eine Verbindung mit diesem Namen.'),
        );
      const given = Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== ''));
      if (method === 'oauth') await call('POST', `${route}/confirm`, Connection, { body: { code } });
      else await call('PUT', route, Connection, { body: { ...body, fields: given } });
      props.onConnected?.();
    },
    ...stale,
  );

  return (
    <FormDialog
      title={t(`Connect ${service.name}`, `${service.name} verbinden`)}
      action={t('Connect', 'Verbinden')}
      change={connect}
      onClose={onClose}
    >
      <TextInput
        required
        label={t('Name of the connection', 'Name der Verbindung')}
        value={key}
        onChange={setKey}
        readOnly={!!renew || !!authorize.data}
      />
      {service.hosting === 'connection' && <HostingSelect value={hosting} onChange={setHosting} />}
      {canSignIn && service.methods.includes('key') && (
        <Select
          label={t('Way', 'Art der Anmeldung')}
          value={method}
          onChange={setMethod}
          options={[
            ['oauth', t('Sign in there', 'Dort anmelden')],
            [
              'key',
              service.secretFields.includes('clientSecret')
                ? t("With an app's credentials", 'Mit den Zugangsdaten einer App')
                : t('With a key', 'Mit einem Schlüssel'),
            ],
          ]}
        />
      )}
      {method === 'key' ? (
        <KeyFields service={service} values={fields} onChange={setFields} isSaved={renew?.method === 'key'} />
      ) : (
        <>
          {service.oauthProblem && (
            <Notice
              tone="warn"
              title={t(
                'Ask whoever runs Stellwerk to set this service up',
                'Bitten Sie den Betreiber, diesen Dienst einzurichten',
              )}
            >
              {capitalized(service.oauthProblem)}
            </Notice>
          )}
          {service.offersFullAccess && (
            <Checkbox
              label={t('Ask for full access', 'Vollen Zugriff anfordern')}
              hint={t(
                'It is needed to write into folders that people made. A connection that has it keeps it.',
                'Er ist nötig, um in Ordner zu schreiben, die Menschen angelegt haben. Eine Verbindung, die ihn hat, behält ihn.',
              )}
              disabled={!!authorize.data}
              value={fullAccess ?? false}
              onChange={(isOn) => setFullAccess(isOn || undefined)}
            />
          )}
          {authorize.data ? (
            <a href={authorize.data.url} target="_blank" rel="noreferrer">
              {t(`Open ${service.name} and allow access`, `${service.name} öffnen und den Zugriff erlauben`)}
            </a>
          ) : (
            <Button
              disabled={!!service.oauthProblem}
              isBusy={authorize.isPending}
              onClick={() => authorize.mutate()}
            >
              {t('Get a link to sign in', 'Link zur Anmeldung holen')}
            </Button>
          )}
          <Failed error={authorize.error} />
          <TextInput
            required
            autoComplete="one-time-code"
            label={t('The code that is shown at the end', 'Der Code, der am Ende erscheint')}
            value={code}
            onChange={setCode}
          />
        </>
      )}
    </FormDialog>
  );
}

function KeyFields({
  service,
  values,
  onChange,
  isSaved,
}: {
  service: ServiceView;
  values: JsonObject;
  onChange: (values: JsonObject) => void;
  isSaved: boolean;
}) {
  const { properties, required } = service.fields ?? {};
  return Object.entries(isJsonObject(properties) ? properties : {}).map(([name, schema]) => {
    const {
      type,
      title,
      description,
      contentMediaType,
      default: standard,
      enum: choices,
    } = isJsonObject(schema) ? schema : {};
    const value = own(values, name) ?? standard;
    const common = {
      label: typeof title === 'string' ? title : name,
      hint: typeof description === 'string' ? description : undefined,
      onChange: (typed: string | boolean) => onChange({ ...values, [name]: typed }),
    };
    if (type === 'boolean') return <Checkbox key={name} {...common} value={value === true} />;
    const text = typeof value === 'string' || typeof value === 'number' ? String(value) : '';
    if (Array.isArray(choices)) {
      const options = ['', ...choices.filter((choice) => typeof choice === 'string')].map(
        (choice) => [choice, choice || '–'] as const,
      );
      return <Select key={name} {...common} value={text} options={options} />;
    }
    // A one-line box would drop the line breaks of a file's text.
    if (contentMediaType) return <TextArea key={name} {...common} isCode rows={2} value={text} />;
    const isKept = isSaved && service.secretFields.includes(name);
    const keptHint = t(
      'Empty keeps the saved one, unless the server changes.',
      'Leer lassen, um den gespeicherten Wert zu behalten, solange der Server derselbe bleibt.',
    );
    return (
      <TextInput
        key={name}
        {...common}
        hint={isKept ? keptHint : common.hint}
        value={text}
        required={!isKept && Array.isArray(required) && required.includes(name)}
        type={service.secretFields.includes(name) ? 'password' : 'text'}
        autoComplete={service.secretFields.includes(name) ? 'new-password' : 'off'}
      />
    );
  });
}
