import type { Hosting } from '../../../schemas/definitions/integration.ts';
import { TextInput } from '../../ui/fields.tsx';
import { t } from '../../ui/language.ts';
import { AuthFields, type AuthDraft } from './auth-fields.tsx';
import { HostingSelect } from './hosting-select.tsx';
import { keyProblem } from './key-problem.ts';

interface Endpoint {
  key: string;
  name?: string;
  hosting: Hosting;
  auth: AuthDraft;
}

interface EndpointFieldsProps {
  value: Endpoint;
  onChange: (part: Partial<Endpoint>) => void;
  address: { value: string; placeholder: string; onChange: (address: string) => void };
  saved?: { address: string; auth: Pick<AuthDraft, 'type' | 'tokenUrl'> };
  withOAuth?: boolean;
}

/** What an integration and an MCP server have in common. */
export function EndpointFields({ value, onChange, address, saved, withOAuth }: EndpointFieldsProps) {
  const isMoved = !!saved && (saved.address !== address.value || saved.auth.tokenUrl !== value.auth.tokenUrl);
  const movedHint = t(
    'Saved credentials are not sent to a new address. Enter them again.',
    'Gespeicherte Zugangsdaten gehen nicht an eine neue Adresse. Geben Sie sie erneut ein.',
  );
  return (
    <>
      <NameFields value={value} isSaved={!!saved} onChange={onChange} />
      <TextInput
        required
        type="url"
        label={t('Address', 'Adresse')}
        hint={isMoved && saved.auth.type !== 'none' && movedHint}
        {...address}
      />
      <HostingSelect value={value.hosting} onChange={(hosting) => onChange({ hosting })} />
      <AuthFields
        withOAuth={withOAuth}
        savedType={isMoved ? undefined : saved?.auth.type}
        value={value.auth}
        onChange={(changed) => onChange({ auth: changed })}
      />
    </>
  );
}

export function NameFields({
  value,
  isSaved,
  onChange,
}: {
  value: Pick<Endpoint, 'key' | 'name'>;
  isSaved: boolean;
  onChange: (part: Partial<Pick<Endpoint, 'key' | 'name'>>) => void;
}) {
  return (
    <>
      <TextInput
        required
        label={t('Key', 'Schlüssel')}
        hint={t(
          'A short name such as erp, not an API key. Its tools are called key.tool.',
          'Ein Kürzel wie erp, kein API-Schlüssel. Die Werkzeuge heißen schlüssel.werkzeug.',
        )}
        problem={keyProblem(value.key, 'erp')}
        readOnly={isSaved}
        value={value.key}
        onChange={(key) => onChange({ key })}
      />
      <TextInput label="Name" value={value.name ?? ''} onChange={(name) => onChange({ name })} />
    </>
  );
}
