import { z } from 'zod';
import { JsonObject } from '../json.ts';
import { Hosting, HttpTool, Lookup } from './integration.ts';

const HttpEndpoint = HttpTool.pick({
  method: true,
  path: true,
  body: true,
  bodyFrom: true,
  contentType: true,
  parameters: true,
  idempotencyHeader: true,
  pages: true,
}).extend({
  type: z.literal('http'),
  integration: z.string(),
  baseUrl: z.string(),
  tokenSource: z.string().optional().describe('Under OAuth: where its tokens come from, and what for.'),
});
export type HttpEndpoint = z.infer<typeof HttpEndpoint>;

const SqlEndpoint = z.object({
  type: z.literal('sql'),
  integration: z.string(),
  address: z.string().describe("The database's URL without its user, password and options."),
  sql: z.string(),
});
export type SqlEndpoint = z.infer<typeof SqlEndpoint>;

const McpEndpoint = z.object({
  type: z.literal('mcp'),
  server: z.string(),
  url: z.string(),
  tool: z.string().describe("The server's own name for it."),
  fingerprint: z.string().describe('Of its definition.'),
});
export type McpEndpoint = z.infer<typeof McpEndpoint>;

/** As a destination, it stands for all parameters of the tool. */
export const anyParameter = '*';

export const ToolTitles = z
  .object({ tool: z.string(), integration: z.string().optional() })
  .describe(
    "The `title` of an integration's tool, and the integration's `name`. Only for showing to people.",
  );
export type ToolTitles = z.infer<typeof ToolTitles>;

/** All that a run relies on in a tool. A plan pins it; credentials are never part of it. */
export const ToolContract = z
  .object({
    name: z.string(),
    titles: ToolTitles.optional(),
    description: z.string(),
    input: JsonObject.describe('A JSON Schema.'),
    readOnly: z.boolean(),
    destinations: z.array(z.string()),
    hasNoDestinations: z
      .literal(true)
      .optional()
      .describe(
        'An integration says so with an empty list. Otherwise its empty `destinations` are undeclared.',
      ),
    recovery: z.enum(['repeat', 'lookup', 'ask']).describe('How an unknown outcome of a write is settled.'),
    hosting: Hosting,
    external: z.boolean().describe('Whether its results hold content from outside the workspace.'),
    timeoutSeconds: z.number(),
    endpoint: z.discriminatedUnion('type', [
      z.object({ type: z.literal('builtin') }),
      z.object({ type: z.literal('service'), service: z.string() }),
      HttpEndpoint,
      SqlEndpoint,
      McpEndpoint,
    ]),
    connection: z.string().optional().describe("The service at which the run's owner needs a connection."),
    lookup: Lookup.extend({ tool: z.string() }).optional(),
  })
  .meta({ id: 'Tool' });
export type ToolContract = z.infer<typeof ToolContract>;

export const EventContract = z
  .object({
    ...ToolContract.pick({ name: true, description: true, input: true, hosting: true, connection: true })
      .shape,
    output: JsonObject.describe('A JSON Schema of the field `event`.'),
  })
  .meta({ id: 'Event' });
export type EventContract = z.infer<typeof EventContract>;

/** Tools and events by their full name, such as `erp.create_invoice`. */
export interface Catalog extends ReadonlyMap<string, ToolContract> {
  events?: ReadonlyMap<string, EventContract>;
}
