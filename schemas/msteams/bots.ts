import { z } from 'zod';
import { Hosting } from '../definitions/integration.ts';
import { Key } from '../definitions/names.ts';
import { phrase, Phrase } from '../phrase.ts';
import { saying } from '../saying.ts';

const Guid = z
  .string()
  .trim()
  .toLowerCase()
  .pipe(
    z.guid(
      saying(
        phrase(
          'must be an id as Azure shows it, such as 00000000-1111-2222-3333-444444444444',
          'muss eine ID sein, wie Azure sie zeigt, etwa 00000000-1111-2222-3333-444444444444',
        ),
      ),
    ),
  );

export const BotRequest = z.strictObject({
  agent: Key.nullable().default(null).describe('Without one, the base chat.'),
  appId: Guid.describe("The bot's Microsoft App ID."),
  tenantId: Guid.describe('The tenant of the bot, and of all who may write to it.'),
  secret: z.string().trim().max(1000).optional().describe('Its client secret. Left out or blank, it stays.'),
  hosting: Hosting.default('worldwide').describe('Where your Teams and your Azure Bot keep their data.'),
});
export type BotRequest = z.infer<typeof BotRequest>;

export const Bot = z
  .object({
    key: z.string(),
    agent: z.string().nullable(),
    appId: z.string(),
    tenantId: z.string(),
    hosting: Hosting,
    endpoint: z.string().describe('The messaging endpoint to enter at Azure.'),
    failure: z
      .object({ at: z.iso.datetime(), message: Phrase })
      .nullable()
      .describe('Why the last message did not reach Teams.'),
  })
  .meta({ id: 'MsTeamsBot' });
export type Bot = z.infer<typeof Bot>;
