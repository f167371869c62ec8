import type { Hosting } from '../../../schemas/definitions/integration.ts';
import { TextInput } from '../../ui/fields.tsx';
import { t } from '../../ui/language.ts';
import { AuthFields, type AuthDraft } from './auth-fields.tsx';
import { HostingSelect } from './hosting-select.tsx';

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
  isSaved: boolean;
  withOAuth?: boolean;
}

/** What an integration and an MCP server have in common. */
export function EndpointFields({ value, onChange, address, ...auth }: EndpointFieldsProps) {
  return (
    <>
      <TextInput
        required
        label={t('Key', 'Schlüssel')}
        hint={t('Its tools are called key.tool.', 'Die Werkzeuge heißen schlüssel.werkzeug.')}
        readOnly={auth.isSaved}
        value={value.key}
        onChange={(key) => onChange({ key })}
      />
      <TextInput label="Name" value={value.name ?? ''} onChange={(name) => onChange({ name })} />
      <TextInput required type="url" label={t('Address', 'Adresse')} {...address} />
      <HostingSelect value={value.hosting} onChange={(hosting) => onChange({ hosting })} />
      <AuthFields {...auth} value={value.auth} onChange={(changed) => onChange({ auth: changed })} />
    </>
  );
}
