import { Select, TextInput } from '../../ui/fields.tsx';
import { t } from '../../ui/language.ts';

const secrets = ['token', 'value', 'password', 'clientSecret'] as const;
type Part =
  | (typeof secrets)[number]
  | 'name'
  | 'username'
  | 'clientId'
  | 'tokenUrl'
  | 'scope'
  | 'audience'
  | 'resource';

const kinds = {
  none: { title: t('None', 'Keine'), parts: [] },
  bearer: { title: t('Bearer token', 'Bearer-Token'), parts: ['token'] },
  header: { title: t('Key in a header', 'Schlüssel in einem Header'), parts: ['name', 'value'] },
  query: { title: t('Key in the address', 'Schlüssel in der Adresse'), parts: ['name', 'value'] },
  basic: { title: t('User and password', 'Benutzer und Passwort'), parts: ['username', 'password'] },
  oauth2: {
    title: t('OAuth: client credentials', 'OAuth: Client-Zugangsdaten'),
    parts: ['tokenUrl', 'clientId', 'clientSecret', 'scope', 'audience', 'resource'],
  },
  oauth: {
    title: t('OAuth: each member signs in', 'OAuth: Jedes Mitglied meldet sich an'),
    parts: ['clientId', 'clientSecret'],
  },
} satisfies Record<string, { title: string; parts: Part[] }>;

const labels: Record<Part, string> = {
  token: 'Token',
  name: t('Name of the header or parameter', 'Name des Headers oder Parameters'),
  value: t('Secret', 'Geheimnis'),
  username: t('User', 'Benutzer'),
  password: t('Password', 'Passwort'),
  clientId: t('Client id', 'Client-ID'),
  clientSecret: t('Client secret', 'Geheimer Clientschlüssel'),
  tokenUrl: t('Address for tokens', 'Token-Adresse'),
  scope: 'Scope',
  audience: 'Audience',
  resource: 'Resource',
};

function isOptional(type: keyof typeof kinds, part: Part): boolean {
  return type === 'oauth' || ['scope', 'audience', 'resource'].includes(part);
}

export type AuthDraft = { type: keyof typeof kinds; scopes?: string[] } & Partial<Record<Part, string>>;

/** Only what its type takes. */
export function authOf(draft: AuthDraft): object {
  const { type, scopes } = draft;
  const parts = kinds[type].parts.map(
    (part) => [part, draft[part] || (isOptional(type, part) ? undefined : '')] as const,
  );
  return { type, ...Object.fromEntries(parts), ...(type === 'oauth' && { scopes }) };
}

export function AuthFields({
  value,
  onChange,
  savedType,
  withOAuth,
}: {
  value: AuthDraft;
  onChange: (auth: AuthDraft) => void;
  /** The type whose secrets the server keeps. Undefined for a new address, since none is kept for that. */
  savedType?: AuthDraft['type'];
  /** Members sign in at an MCP server, and an integration signs in by itself. */
  withOAuth?: boolean;
}) {
  const types = (Object.keys(kinds) as AuthDraft['type'][]).filter(
    (type) => type !== (withOAuth ? 'oauth2' : 'oauth'),
  );
  const isKept = value.type === savedType;
  const keptHint = t('Empty keeps the saved one.', 'Leer lassen, um den gespeicherten Wert zu behalten.');
  return (
    <>
      <Select
        label={t('Credentials', 'Zugangsdaten')}
        value={value.type}
        onChange={(type) => onChange({ ...value, type })}
        options={types.map((type) => [type, kinds[type].title] as const)}
      />
      {kinds[value.type].parts.map((part) => {
        const isSecret = secrets.some((secret) => secret === part);
        const mayStayEmpty = isKept && (isSecret || part === 'username');
        return (
          <TextInput
            key={part}
            label={isOptional(value.type, part) ? `${labels[part]} (optional)` : labels[part]}
            required={
              !mayStayEmpty &&
              !isOptional(value.type, part) &&
              (value.type !== 'basic' || part === 'username')
            }
            type={isSecret ? 'password' : 'text'}
            autoComplete={isSecret ? 'new-password' : 'off'}
            hint={mayStayEmpty && keptHint}
            value={value[part] ?? ''}
            onChange={(text) => onChange({ ...value, [part]: text })}
          />
        );
      })}
    </>
  );
}
