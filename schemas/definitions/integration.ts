import { z } from 'zod';
import { Json, JsonObject } from '../json.ts';
import { limits } from '../limits.ts';
import { phrase } from '../phrase.ts';
import { saying } from '../saying.ts';
import { Database, DatabaseView } from './database.ts';
import { Description, Key, Label } from './names.ts';
import { Pages } from './pages.ts';

export const HeaderName = z
  .string()
  .regex(
    /^[A-Za-z0-9!#$%&'*+.^_`|~-]{1,100}$/,
    saying(phrase('must be the name of a header', 'muss der Name eines Headers sein')),
  );
const HeaderSecret = z
  .string()
  .trim()
  .regex(
    /^[\x20-\x7e]{1,8192}$/,
    saying(
      phrase(
        'must be one line of 1 to 8,192 ASCII characters',
        'muss eine Zeile mit 1 bis 8.192 ASCII-Zeichen sein',
      ),
    ),
  );

export const Auth = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('none') }),
  z.strictObject({ type: z.literal('bearer'), token: HeaderSecret }),
  z.strictObject({ type: z.literal('header'), name: HeaderName, value: HeaderSecret }),
  z.strictObject({ type: z.literal('query'), name: z.string().trim().min(1).max(200), value: HeaderSecret }),
  z.strictObject({
    type: z.literal('basic'),
    username: z.string().max(1000),
    password: z.string().max(1000),
  }),
]);
export type Auth = z.infer<typeof Auth>;

/** The server fills no `${…}`, so one that reaches it would be used as a part of the address. */
export function httpAddress(example: string) {
  const unfilled = phrase(
    'holds a ${…}, which only "stellwerk apply" fills. Give the address itself',
    'enthält ein ${…}, das nur „stellwerk apply“ ausfüllt. Geben Sie die Adresse selbst an',
  );
  const describe = (input: unknown) =>
    typeof input === 'string' && input.includes('${')
      ? unfilled
      : phrase(`must be an address such as ${example}`, `muss eine Adresse wie ${example} sein`);
  return z
    .url({ protocol: /^https?$/, ...saying(describe), abort: true })
    .max(2000)
    .refine((address) => !address.includes('${'), saying(unfilled));
}

const Claim = z.string().trim().min(1).max(2000);

/** OAuth's client credentials, with which Stellwerk fetches a token and renews it. */
export const ClientCredentials = z.strictObject({
  type: z.literal('oauth2'),
  tokenUrl: httpAddress('https://id.example.com/token').refine(
    (address) => {
      const { username, password, search } = new URL(address);
      return !(username || password || /secret/i.test(search));
    },
    saying(
      phrase(
        'must hold no password or secret, since builders can read it',
        'darf kein Passwort und kein Geheimnis enthalten, da alle sie lesen können, die Workflows bauen',
      ),
    ),
  ),
  clientId: Claim,
  clientSecret: HeaderSecret,
  scope: Claim.optional().describe('Several are separated by spaces.'),
  audience: Claim.optional().describe('Only if the token service asks for it, as Auth0 does.'),
  resource: Claim.optional().describe('Only if the token service asks for it (RFC 8707).'),
});
export type ClientCredentials = z.infer<typeof ClientCredentials>;

const IntegrationAuth = z.discriminatedUnion('type', [...Auth.options, ClientCredentials]);
export type IntegrationAuth = z.infer<typeof IntegrationAuth>;

export const Hosting = z.enum(['eu', 'worldwide']);
export type Hosting = z.infer<typeof Hosting>;

export const Lookup = z.strictObject({
  tool: Key.describe('A read-only tool of this integration.'),
  input: JsonObject.default({}).describe('Templates over the `input` of the write.'),
  found: Json.describe('A template over `result`. If it is not empty, the write happened.'),
});

export const Placement = z.strictObject({
  in: z
    .enum(['query', 'header', 'body'])
    .optional()
    .describe('Where it goes, if not with the rest of the input.'),
  name: z.string().min(1).max(200).optional().describe("The service's name for it, if that is another."),
  style: z
    .enum(['comma', 'space', 'pipe', 'brackets', 'json'])
    .optional()
    .describe('How a list or an object is written, outside a JSON body.'),
});
export type Placement = z.infer<typeof Placement>;

export const ToolTitle = z
  .string()
  .trim()
  .min(1)
  .max(limits.toolTitleCharacters)
  .regex(/^.*$/, saying(phrase('must be one line', 'darf nur eine Zeile haben')));

export const HttpTool = z.strictObject({
  method: z.enum(['GET', 'POST', 'PUT', 'PATCH', 'DELETE']),
  path: z
    .string()
    .max(2000)
    .regex(
      /^\/[^#\s\\]*$/,
      saying(
        phrase(
          'must begin with "/" and hold no space, "#" or "\\"',
          'muss mit „/“ beginnen und darf kein Leerzeichen, „#“ oder „\\“ enthalten',
        ),
      ),
    ),
  title: ToolTitle.optional().describe('What people call it, such as "Book invoice". No model reads it.'),
  description: Description.optional(),
  readOnly: z.boolean().default(false),
  input: JsonObject.optional().describe('A JSON Schema for the input. Without it, any object is taken.'),
  idempotencyHeader: HeaderName.optional().describe('Only if the service honours it.'),
  lookup: Lookup.optional(),
  pages: Pages.optional().describe('Reads all pages of a list, and gives `{ items, complete }`.'),
  body: z.enum(['json', 'form', 'multipart', 'raw', 'none']).default('json'),
  bodyFrom: z
    .string()
    .min(1)
    .optional()
    .describe('The input that is the whole body. The rest goes in the query.'),
  contentType: z
    .string()
    .regex(
      /^[\w.+-]+\/[\w.+-]+(;[\x20-\x7e]{1,200})?$/,
      saying(
        phrase('must be a media type such as application/xml', 'muss ein Medientyp wie application/xml sein'),
      ),
    )
    .optional()
    .describe('Of a `json` or `raw` body.'),
  parameters: z
    .record(z.string(), Placement)
    .optional()
    .describe('Inputs that are sent in a way of their own.'),
  destinations: z
    .array(z.string().min(1))
    .optional()
    .describe(
      'Parameters that say where a call goes. `*` stands for all and `[]` for none. Left out, a chat takes all for such.',
    ),
  timeoutSeconds: z.number().positive().max(limits.toolTimeoutSeconds).default(30),
});
export type HttpTool = z.infer<typeof HttpTool>;

export const BaseUrl = httpAddress('https://erp.example.com/api').refine(
  (address) => {
    const { username, password, search, hash } = new URL(address);
    return !(username || password || search || hash);
  },
  saying(
    phrase(
      'must hold no password, query or fragment; credentials belong in "auth"',
      'darf kein Passwort, keine Query und kein Fragment enthalten; Zugangsdaten gehören in „auth“',
    ),
  ),
);

const commonKeys = {
  $schema: z.string().optional(),
  key: Key,
  name: Label.optional(),
  description: Description.optional(),
};

export const HttpIntegration = z.strictObject({
  ...commonKeys,
  baseUrl: BaseUrl,
  auth: IntegrationAuth.default({ type: 'none' }),
  hosting: Hosting.default('worldwide'),
  tools: z.record(Key, HttpTool),
});
export type HttpIntegration = z.infer<typeof HttpIntegration>;

export const HttpIntegrationView = z.object({
  ...HttpIntegration.shape,
  auth: z.object({
    type: z.enum(['none', 'bearer', 'header', 'query', 'basic', 'oauth2']),
    name: z.string().optional(),
    tokenUrl: z.string().optional(),
    ...ClientCredentials.pick({ clientId: true, scope: true, audience: true, resource: true }).partial()
      .shape,
  }),
});
export type HttpIntegrationView = z.infer<typeof HttpIntegrationView>;

export const SqlTool = z.strictObject({
  sql: z.string().trim().min(1).max(20_000).describe('One statement. A parameter is written `:name`.'),
  title: HttpTool.shape.title,
  description: HttpTool.shape.description,
  readOnly: HttpTool.shape.readOnly,
  input: JsonObject.optional().describe('A JSON Schema. A parameter that it leaves out is required.'),
  lookup: Lookup.optional().describe('Only for MySQL and MariaDB.'),
  destinations: HttpTool.shape.destinations,
  timeoutSeconds: HttpTool.shape.timeoutSeconds,
});
export type SqlTool = z.infer<typeof SqlTool>;

export const SqlIntegration = z.strictObject({
  ...commonKeys,
  database: Database,
  hosting: Hosting.default('worldwide'),
  tools: z.record(Key, SqlTool),
});
export type SqlIntegration = z.infer<typeof SqlIntegration>;

export const SqlIntegrationView = z.object({ ...SqlIntegration.shape, database: DatabaseView });
export type SqlIntegrationView = z.infer<typeof SqlIntegrationView>;

export const Integration = z.union([HttpIntegration, SqlIntegration]).meta({ id: 'Integration' });
export type Integration = z.infer<typeof Integration>;

export const IntegrationView = z
  .union([HttpIntegrationView, SqlIntegrationView])
  .meta({ id: 'IntegrationView' });
export type IntegrationView = z.infer<typeof IntegrationView>;

const revision = z.string().describe('For `?revision=` when it is saved again.');

export const IntegrationToEdit = z.union([
  HttpIntegrationView.extend({ revision }),
  SqlIntegrationView.extend({ revision }),
]);
export type IntegrationToEdit = z.infer<typeof IntegrationToEdit>;

export function addressOfIntegration(integration: IntegrationView): string {
  return 'database' in integration ? integration.database.address : integration.baseUrl;
}
