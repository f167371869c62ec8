import type { IAdaptiveCard } from '@microsoft/teams.cards';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { ChatAddress } from '../../schemas/msteams/activities.ts';
import { phrase, phraseOf, PhrasedError, type Phrase } from '../../schemas/phrase.ts';
import { retryAfterMs } from '../../schemas/retry-after.ts';
import { noteFailure, type BotRecord } from '../../store/msteams/bots.ts';
import type { CommonServices } from '../services.ts';
import { placeOfSecret } from './bots.ts';
import { addressesOf, fetcherOf } from './microsoft.ts';

/** Its message is for an admin, and holds no secret. */
export class Undelivered extends PhrasedError {
  constructor(
    message: Phrase,
    /** What Teams answered, if it came that far. */
    readonly status?: number,
    readonly retryAfterMs = 0,
  ) {
    super(message);
  }
}

const Token = z.object({ access_token: z.string(), expires_in: z.coerce.number().positive() });
const TokenError = z.object({ error: z.string().regex(/^\w{1,50}$/) });
const Sent = z.object({ id: z.string() });

/** By the sealed secret, so that a new one counts at once. */
const tokens = new LRUCache<string, string>({ max: 1000 });

async function tokenOf(services: CommonServices, bot: BotRecord): Promise<string> {
  const kept = tokens.get(bot.sealedSecret);
  if (kept) return kept;
  const secret = services.vault.open(bot.sealedSecret, placeOfSecret(bot._id));
  if (!secret)
    throw new Undelivered(
      phrase(
        'The secret was saved under another STELLWERK_SECRET. Give it again',
        'Der geheime Clientschlüssel wurde unter einem anderen STELLWERK_SECRET gespeichert. Geben Sie ihn erneut ein',
      ),
    );
  const send = await fetcherOf(services, bot);
  const response = await send(`${addressesOf(services).login}/${bot.tenantId}/oauth2/v2.0/token`, {
    method: 'POST',
    body: new URLSearchParams({
      grant_type: 'client_credentials',
      client_id: bot.appId,
      client_secret: secret,
      scope: 'https://api.botframework.com/.default',
    }),
  });
  const answer: unknown = await response.json().catch(() => undefined);
  const token = Token.safeParse(answer).data;
  if (!token) {
    const cause = TokenError.safeParse(answer).data?.error ?? response.status;
    throw new Undelivered(
      phrase(
        `Microsoft gave no token (${cause}). Check the app, the tenant and the secret`,
        `Microsoft hat kein Token ausgestellt (${cause}). Prüfen Sie App, Mandant und den geheimen Clientschlüssel`,
      ),
    );
  }
  tokens.set(bot.sealedSecret, token.access_token, { ttl: Math.ceil(token.expires_in * 500) });
  return token.access_token;
}

async function clientOf(services: CommonServices, bot: BotRecord, serviceUrl: string) {
  // It takes half a second to load, and most workspaces have no bot.
  const { ConversationActivityClient } = await import('@microsoft/teams.api');
  const send = await fetcherOf(services, bot);
  return new ConversationActivityClient(serviceUrl.replace(/\/+$/, ''), {
    token: await tokenOf(services, bot),
    interceptors: [
      {
        request: ({ config }) =>
          Object.assign(config, {
            adapter: 'fetch',
            env: { fetch: send },
            validateStatus: null,
          }),
        response({ res }) {
          if (res.status < 300) return res;
          if (res.status === 401) tokens.delete(bot.sealedSecret);
          const wait = retryAfterMs(res.headers['retry-after'] as string | undefined);
          throw new Undelivered(
            phrase(`Teams answered ${res.status}`, `Teams hat mit ${res.status} geantwortet`),
            res.status,
            wait,
          );
        },
        error({ error }) {
          throw error;
        },
      },
    ],
  });
}

/** Sends a card, or puts it in the place of the message `replaced`. Gives the message's id. */
export async function sendCard(
  services: CommonServices,
  bot: BotRecord,
  { serviceUrl, chat }: ChatAddress,
  content: IAdaptiveCard,
  replaced?: string,
): Promise<string | undefined> {
  const message = {
    type: 'message' as const,
    attachments: [{ contentType: 'application/vnd.microsoft.card.adaptive', content }],
  };
  let answer: unknown;
  try {
    const client = await clientOf(services, bot, serviceUrl);
    answer = await (replaced === undefined
      ? client.create(encodeURIComponent(chat), message)
      : client.update(encodeURIComponent(chat), encodeURIComponent(replaced), message));
  } catch (error) {
    // Only the message, since the SDK's errors hold the request with its token.
    const failure = error instanceof Undelivered ? error : new Undelivered(phraseOf(error));
    services.log.warn({ bot: bot._id, cause: failure.message }, 'A message did not reach Teams.');
    await noteFailure(bot._id, failure.phrase);
    throw failure;
  }
  if (bot.failure) await noteFailure(bot._id);
  return replaced ?? Sent.safeParse(answer).data?.id;
}
