import { z } from 'zod';
import { Hosting } from '../definitions/integration.ts';
import { Key } from '../definitions/names.ts';
import { EventContract } from '../definitions/tools.ts';
import { JsonObject } from '../json.ts';
import { Phrase } from '../phrase.ts';

export const ServiceView = z
  .object({
    key: z.string(),
    name: z.string(),
    hosting: z.enum([...Hosting.options, 'connection']).describe('With `connection`, each connection says.'),
    methods: z.array(z.enum(['key', 'oauth'])).describe('How to connect. Empty if it needs no connection.'),
    oauthProblem: z.string().optional().describe('Why OAuth cannot be used yet.'),
    offersFullAccess: z.boolean().optional().describe('Whether OAuth takes `fullAccess`.'),
    fields: JsonObject.optional().describe('For `key`: a JSON Schema of what to send as `fields`.'),
    secretFields: z.array(z.string()),
    tools: z.array(z.string()),
    events: z.array(EventContract),
  })
  .meta({ id: 'Service' });
export type ServiceView = z.infer<typeof ServiceView>;

const ConnectionTarget = z.strictObject({
  service: Key.optional().describe("By default the one that it has, or else the connection's key."),
  hosting: Hosting.optional().describe('For a service that can be hosted anywhere. By default worldwide.'),
});

export const AuthorizationRequest = ConnectionTarget.extend({
  fullAccess: z
    .boolean()
    .optional()
    .describe('Asks for wider scopes, where a service offers them. By default as the connection has it.'),
});
export type AuthorizationRequest = z.infer<typeof AuthorizationRequest>;

export const ConnectionRequest = ConnectionTarget.extend({
  fields: JsonObject.describe(
    'What the service asks for, such as a key. Secret ones never come back. Left blank, they are kept, unless the server changes.',
  ),
});
export type ConnectionRequest = z.infer<typeof ConnectionRequest>;

export const Authorization = z.object({
  url: z.string().describe('Open it in a browser. The page at its end shows the code to confirm with.'),
  expiresAt: z.iso.datetime(),
});
export type Authorization = z.infer<typeof Authorization>;

export const Confirmation = z.strictObject({ code: z.string().max(100) });

export const Connection = z
  .object({
    key: z.string(),
    service: z.string(),
    method: z.enum(['key', 'oauth']),
    account: z.string().nullable().describe('As the service names it.'),
    hosting: Hosting,
    fields: JsonObject.describe('Those that are not secret.'),
    status: z.enum(['connected', 'reconnect']),
    problem: Phrase.optional().describe('Why it has to be connected again.'),
    connectedAt: z.iso.datetime(),
  })
  .meta({ id: 'Connection' });
export type Connection = z.infer<typeof Connection>;
