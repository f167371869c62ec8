import { createRemoteJWKSet, customFetch, errors, jwtVerify } from 'jose';
import { z } from 'zod';
import { Activity } from '../../schemas/msteams/activities.ts';
import { de, en, phrase, phraseOf, type Phrase } from '../../schemas/phrase.ts';
import { findBot, type BotRecord } from '../../store/msteams/bots.ts';
import { notFound, parseOrRefuse, Refusal } from '../errors.ts';
import type { CommonServices } from '../services.ts';
import { addressesOf, fetcherOf } from './microsoft.ts';

const channel = 'msteams';
const Endorsed = z.object({ endorsements: z.array(z.string()) });

/** Microsoft's token and its activity may differ in letter case, and in a slash at the end. */
const comparable = (serviceUrl: string) => serviceUrl.toLowerCase().replace(/\/$/, '');

const refused = (why: Phrase) =>
  new Refusal(
    'unauthenticated',
    phrase(`The token is refused: ${en(why)}.`, `Das Token wird abgelehnt: ${de(why)}.`),
  );

/**
 * Lets in only what Teams has sent to a bot from its tenant. The SDK's own check is not used: it ignores
 * endorsements, and fetches the keys past the guarded client.
 */
export class Gate {
  /** Bots whose workspaces reach the same hosts share one copy of Microsoft's keys. */
  private readonly keySets = new Map<typeof fetch, ReturnType<typeof createRemoteJWKSet>>();

  constructor(private readonly services: CommonServices) {}

  /** @param readBody Is called only for a good token. */
  async admit(
    id: string,
    token: string,
    readBody: (bot: BotRecord) => Promise<unknown>,
  ): Promise<{ bot: BotRecord; activity: Activity }> {
    const bot = await findBot(id);
    if (!bot) throw notFound(phrase('bot', 'Der Bot'));
    const { serviceurl } = await this.claimsOf(bot, token);
    const activity = parseOrRefuse(Activity, await readBody(bot));
    const { channelId, serviceUrl, conversation, channelData } = activity;
    // The bot's own token will be sent there.
    if (typeof serviceurl !== 'string' || comparable(serviceurl) !== comparable(serviceUrl))
      throw refused(phrase('it is for another service URL', 'Es gilt für eine andere Dienstadresse'));
    if (!['https:', new URL(addressesOf(this.services).keys).protocol].includes(new URL(serviceUrl).protocol))
      throw refused(phrase('its service URL is not https', 'Seine Dienstadresse nutzt kein https'));
    // On other channels, a sender can say who they are.
    if (channelId !== channel)
      throw new Refusal(
        'forbidden',
        phrase('This bot answers only in Teams.', 'Dieser Bot antwortet nur in Teams.'),
      );
    const tenants = [conversation.tenantId, channelData?.tenant?.id].flatMap((tenant) => tenant ?? []);
    if (tenants.length === 0 || tenants.some((tenant) => tenant.toLowerCase() !== bot.tenantId))
      throw new Refusal(
        'forbidden',
        phrase(
          'This bot answers only in its own tenant.',
          'Dieser Bot antwortet nur in seinem eigenen Mandanten.',
        ),
      );
    return { bot, activity };
  }

  private async keysFor(bot: BotRecord) {
    const fetcher = await fetcherOf(this.services, bot);
    const keys =
      this.keySets.get(fetcher) ??
      createRemoteJWKSet(new URL(addressesOf(this.services).keys), { [customFetch]: fetcher });
    this.keySets.set(fetcher, keys);
    return keys;
  }

  private async claimsOf(bot: BotRecord, token: string) {
    const keys = await this.keysFor(bot);
    const { payload, protectedHeader } = await jwtVerify(token, keys, {
      algorithms: ['RS256'],
      issuer: addressesOf(this.services).issuer,
      audience: bot.appId,
      requiredClaims: ['exp'],
      clockTolerance: '5 minutes',
    }).catch((error: unknown) => {
      // Keys that cannot be had say nothing about the token, and Teams should try again.
      const isAboutKeys = ['ERR_JOSE_GENERIC', 'ERR_JWKS_TIMEOUT', 'ERR_JWKS_INVALID'];
      throw error instanceof errors.JOSEError && !isAboutKeys.includes(error.code)
        ? refused(phraseOf(error))
        : error;
    });
    const key = keys.jwks()?.keys.find(({ kid }) => kid === protectedHeader.kid);
    if (!Endorsed.safeParse(key).data?.endorsements.includes(channel))
      throw refused(
        phrase('its key is not endorsed for Teams', 'Sein Schlüssel ist nicht für Teams zugelassen'),
      );
    return payload;
  }
}
