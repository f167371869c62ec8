import { timingSafeEqual } from 'node:crypto';
import { fingerprint } from '../../engine/fingerprint.ts';
import { isJsonObject, type Json, type JsonObject } from '../../schemas/json.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import { Refusal } from '../errors.ts';
import type { Vault } from '../vault.ts';
import type { Entrance } from './addresses.ts';
import { openSigningSecret } from './secrets.ts';

// Some senders deliver only to an address that has repeated a text of theirs. Each function gives that text, or
// undefined if the request is no such check.

type Webhook = Entrance<'webhook'>;

/** Slack asks in a signed delivery. */
export function slackChallengeIn(body: Json, { trigger }: Webhook): Json | undefined {
  const asks = trigger.signature === 'slack' && isJsonObject(body) && body.type === 'url_verification';
  return asks ? body.challenge : undefined;
}

/** Microsoft Graph asks in a POST that it does not sign. */
export function graphChallengeIn({ validationToken }: JsonObject, { trigger }: Webhook): string | undefined {
  return trigger.handshake === 'graph' && typeof validationToken === 'string' ? validationToken : undefined;
}

/** Meta asks in a GET, with the verify token that its app was given. */
export function metaChallengeIn(
  vault: Vault,
  query: JsonObject,
  { trigger, installation }: Webhook,
): string | undefined {
  const { 'hub.mode': mode, 'hub.verify_token': token = '', 'hub.challenge': challenge } = query;
  if (trigger.handshake !== 'meta' || mode !== 'subscribe' || typeof challenge !== 'string') return undefined;
  const secret = openSigningSecret(vault, installation);
  // Digests have one length, so the comparison does not tell that of the secret.
  if (secret && timingSafeEqual(Buffer.from(fingerprint(secret)), Buffer.from(fingerprint(token))))
    return challenge;
  const cause = secret
    ? phrase('does not match', 'stimmt nicht überein')
    : phrase('cannot be checked', 'lässt sich nicht prüfen');
  const remedy = phrase(
    'Its owner must give the same text as "signingSecret" to PUT /workflows/{key}/installation.',
    'Wer ihn installiert hat, muss denselben Text als „signingSecret“ an PUT /workflows/{key}/installation senden.',
  );
  throw new Refusal(
    'forbidden',
    phrase(
      `The verify token of this webhook ${en(cause)}. ${en(remedy)}`,
      `Das Verifizierungstoken dieses Webhooks ${de(cause)}. ${de(remedy)}`,
    ),
  );
}
