import { z } from 'zod';
import { Label } from '../definitions/names.ts';

export const KeyScope = z
  .enum(['all', 'mcp', 'decide'])
  .describe(
    "With `mcp`, it opens the MCP server and nothing else. With `decide`, it only reads its member's inbox, and settles approvals and questions, with the files that they show or ask for.",
  );
export type KeyScope = z.infer<typeof KeyScope>;

/** The API's answers name the key that was used, since a signal's token needs its id. */
export const keyIdHeader = 'Stellwerk-Key-Id';

export const KeyRequest = z.strictObject({
  name: Label,
  member: z.string().optional().describe('For an admin: the service account that gets the key.'),
  scope: KeyScope.optional(),
  expiresAt: z.iso
    .datetime({ offset: true })
    .optional()
    .describe('By default, and at the latest, when the key that makes it expires.'),
});
export type KeyRequest = z.infer<typeof KeyRequest>;

export const ApiKey = z
  .object({
    id: z.string(),
    name: z.string(),
    member: z.string(),
    scope: KeyScope.default('all'),
    createdAt: z.iso.datetime(),
    expiresAt: z.iso.datetime().nullable(),
    lastUsedAt: z.iso.datetime().nullable().describe('To within an hour.'),
  })
  .meta({ id: 'ApiKey' });
export type ApiKey = z.infer<typeof ApiKey>;

export const NewApiKey = z.object({ ...ApiKey.shape, key: z.string().describe('Shown only this once.') });
export type NewApiKey = z.infer<typeof NewApiKey>;
