import { z } from 'zod';
import { JsonObject } from '../json.ts';
import { limits } from '../limits.ts';
import { phrase, Phrase } from '../phrase.ts';
import { saying } from '../saying.ts';
import { Auth, Hosting, httpAddress } from './integration.ts';
import { Description, Key, Label } from './names.ts';

const McpOAuth = z
  .strictObject({
    type: z.literal('oauth'),
    clientId: z
      .string()
      .trim()
      .min(1)
      .max(2000)
      .optional()
      .describe('Without it, Stellwerk registers itself.'),
    clientSecret: z.string().trim().min(1).max(2000).optional(),
    scopes: z
      .array(
        z
          .string()
          .trim()
          .regex(/^[!-~]{1,500}$/, saying(phrase('must be one scope', 'muss ein einzelner Scope sein'))),
      )
      .optional()
      .describe('By default, those that the server asks for.'),
  })
  .refine(({ clientId, clientSecret }) => clientId ?? !clientSecret, {
    path: ['clientId'],
    ...saying(phrase('is required with a clientSecret', 'ist zusammen mit einem clientSecret erforderlich')),
  });
export type McpOAuth = z.infer<typeof McpOAuth>;

const ServerUrl = httpAddress('https://wiki.example.com/mcp').refine(
  (address) => {
    const { username, password, hash, searchParams } = new URL(address);
    return !(
      username ||
      password ||
      hash ||
      [...searchParams.keys()].some((name) => /key$|token|secret|password/i.test(name))
    );
  },
  saying(
    phrase(
      'must hold no password, key or fragment, since builders see it; credentials belong in "auth", whose type can be "query"',
      'darf kein Passwort, keinen Schlüssel und kein Fragment enthalten, da alle sie sehen, die Workflows bauen; Zugangsdaten gehören in „auth“, dessen Typ „query“ sein kann',
    ),
  ),
);

const Fingerprint = z
  .string()
  .trim()
  .regex(
    /^[0-9a-f]{32}$/,
    saying(
      phrase(
        "must be the tool's fingerprint, as its list shows it",
        'muss der Fingerabdruck des Werkzeugs sein, wie ihn die Liste zeigt',
      ),
    ),
  );

/** An admin's word on one definition of a tool. It does not hold for another. */
export const McpReview = z
  .strictObject({
    fingerprint: Fingerprint.describe('Of the definition that was reviewed.'),
    readOnly: z.boolean().default(false).describe('It changes nothing, and so runs without approval.'),
    repeatable: z.boolean().default(false).describe('Calling it twice does no more than calling it once.'),
    trustErrors: z.boolean().default(false).describe('When it reports an error, it has done nothing.'),
    destinations: z
      .array(z.string().trim().min(1))
      .optional()
      .describe('The parameters that say where a write goes. By default all.'),
  })
  .meta({ id: 'McpReview' });
export type McpReview = z.infer<typeof McpReview>;

export const McpServer = z
  .strictObject({
    $schema: z.string().optional(),
    key: Key,
    name: Label.optional(),
    description: Description.optional(),
    url: ServerUrl,
    auth: z.discriminatedUnion('type', [...Auth.options, McpOAuth]).default({ type: 'none' }),
    hosting: Hosting.default('worldwide'),
    timeoutSeconds: z.number().positive().max(limits.toolTimeoutSeconds).default(30),
    tools: z
      .record(z.string(), McpReview)
      .optional()
      .describe('Reviews by tool. Without this key, the saved ones stay.'),
  })
  .meta({ id: 'McpServer' });
export type McpServer = z.infer<typeof McpServer>;

export const McpServerView = z
  .object({
    ...McpServer.shape,
    auth: z.object({
      type: z.enum(['none', 'bearer', 'header', 'query', 'basic', 'oauth']),
      name: z.string().optional(),
      clientId: z.string().optional(),
      hasClientSecret: z.boolean().optional(),
      scopes: z.array(z.string()).optional(),
    }),
    tools: z.record(z.string(), McpReview),
  })
  .meta({ id: 'McpServerView' });
export type McpServerView = z.infer<typeof McpServerView>;

/** A tool as its server last described it. */
const OfferedTool = z.object({
  name: z.string().describe("Its name in workflows, after the server's key and a dot."),
  serverName: z.string().describe("The server's own name for it."),
  description: z.string(),
  input: JsonObject,
  fingerprint: z.string(),
  hints: JsonObject.describe("The server's annotations, such as `readOnlyHint`. They decide nothing."),
  note: Phrase.optional(),
  usable: z.boolean(),
});
export type OfferedTool = z.infer<typeof OfferedTool>;

export const McpToolView = OfferedTool.extend({
  status: z
    .enum(['unreviewed', 'reviewed', 'changed'])
    .describe('`changed`: its review is of another definition.'),
  review: McpReview.optional().describe('Only one that holds.'),
}).meta({ id: 'McpTool' });
export type McpToolView = z.infer<typeof McpToolView>;
