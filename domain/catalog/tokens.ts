import { fingerprint } from '../../engine/fingerprint.ts';
import type { ClientCredentials } from '../../schemas/definitions/integration.ts';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import { withoutPeriod } from '../../schemas/sentences.ts';
import {
  findToken,
  holdTokenLease,
  releaseTokenLease,
  saveToken,
} from '../../store/definitions/integrations.ts';
import { ToolFault } from '../../tools/faults.ts';
import type { GuardedClient } from '../../tools/http/client.ts';
import { OAuthRefusal, requestAppTokens } from '../../tools/oauth.ts';
import { underLease } from '../connections/lease.ts';
import { NotAllowed } from '../errors.ts';
import type { Vault } from '../vault.ts';

/** An integration that signs in with OAuth's client credentials. */
interface TokenHolder {
  vault: Vault;
  http: GuardedClient;
  workspace: string;
  key: string;
  auth: ClientCredentials;
}

interface Token {
  accessToken: string;
  refreshAt: number;
  /** The fingerprint of the credentials that fetched it. After a change of them, it is not used. */
  fetchedBy: string;
  /** The way of sending the secret that has worked. */
  clientAuth: 'body' | 'basic';
}

/** For a service that does not say how long its token lasts. */
const assumedLifetimeMs = 3600_000;

/** The calls of one process share a renewal here, and processes share it through the lease. */
const renewals = new Map<string, Promise<string>>();

const placeOf = ({ workspace, key }: TokenHolder) => `token/${workspace}/${key}`;

/**
 * Does the work with the token that all workers share. If the service turns it away, the work is done once more with a
 * new one. The token is there before the work connects, so a failure to get it leaves no write in doubt.
 */
export async function withToken<T>(holder: TokenHolder, work: (token: string) => Promise<T>): Promise<T> {
  let token = usable(await openToken(holder)) ?? (await renew(holder));
  for (let isRetry = false; ; isRetry = true) {
    try {
      return await work(token);
    } catch (fault) {
      if (!(fault instanceof ToolFault && fault.kind === 'unauthorized')) throw fault;
      if (isRetry)
        throw needsAdmin(
          phrase(
            `"${holder.key}" refuses even a new token: ${en(fault.phrase)}`,
            `„${holder.key}“ lehnt auch ein neues Token ab: ${de(fault.phrase)}`,
          ),
        );
      token = await renew(holder, token);
    }
  }
}

function needsAdmin(cause: Phrase): NotAllowed {
  const message = phrase(
    `${withoutPeriod(en(cause))}. An admin must check the integration's credentials and scope. Then resume.`,
    `${withoutPeriod(de(cause))}. Ein Admin muss unter „Werkzeuge“ → „Integrationen“ die Zugangsdaten und den Scope prüfen. Setzen Sie den Lauf dann fort.`,
  );
  return new NotAllowed({ reason: 'reconnect', message });
}

async function openToken(holder: TokenHolder): Promise<Token | undefined> {
  const stored = await findToken(holder.workspace, holder.key);
  if (!stored)
    throw new ToolFault(
      'busy',
      phrase('its integration has just been removed', 'Die Integration wurde soeben entfernt'),
    );
  const text = stored.sealedToken && holder.vault.open(stored.sealedToken, placeOf(holder));
  const token = text ? (JSON.parse(text) as Token) : undefined;
  return token?.fetchedBy === fingerprint(holder.auth) ? token : undefined;
}

function usable(token: Token | undefined, refused?: string): string | undefined {
  return token && token.refreshAt > Date.now() && token.accessToken !== refused
    ? token.accessToken
    : undefined;
}

function renew(holder: TokenHolder, refused?: string): Promise<string> {
  const { workspace, key, auth } = holder;
  const name = fingerprint([workspace, key, auth, refused ?? null]);
  const lease = {
    hold: (worker: string, forMs: number) => holdTokenLease(workspace, key, worker, forMs),
    release: (worker: string) => releaseTokenLease(workspace, key, worker),
    findOutcome: async () => usable(await openToken(holder), refused),
  };
  const replace = async () => {
    const before = await openToken(holder);
    return usable(before, refused) ?? fetchToken(holder, before?.clientAuth);
  };
  const renewal = renewals.get(name) ?? underLease(lease, replace).finally(() => renewals.delete(name));
  renewals.set(name, renewal);
  return renewal;
}

async function fetchToken(holder: TokenHolder, first: Token['clientAuth'] = 'body'): Promise<string> {
  const { vault, workspace, key } = holder;
  try {
    // Servers differ in where they want the secret, and few say so. Asking twice does no harm.
    const token = await requestToken(holder, first).catch((error: unknown) => {
      if (!(error instanceof OAuthRefusal) || error.code === 'invalid_scope') throw error;
      return requestToken(holder, first === 'body' ? 'basic' : 'body');
    });
    await saveToken(workspace, key, vault.seal(JSON.stringify(token), placeOf(holder)));
    return token.accessToken;
  } catch (error) {
    if (error instanceof OAuthRefusal || (error instanceof ToolFault && error.kind === 'refused'))
      throw needsAdmin(
        phrase(
          `"${key}" got no token: ${en(error.phrase)}`,
          `„${key}“ hat kein Token erhalten: ${de(error.phrase)}`,
        ),
      );
    if (!(error instanceof ToolFault)) throw error;
    // Whatever became of that request, the tool has sent nothing.
    throw new ToolFault(
      'busy',
      phrase(
        `its token could not be fetched, as ${en(error.phrase)}`,
        `Das Token ließ sich nicht abrufen: ${de(error.phrase)}`,
      ),
      error.retryAfterMs,
    );
  }
}

async function requestToken({ http, auth }: TokenHolder, clientAuth: Token['clientAuth']): Promise<Token> {
  const { scope, audience, ...client } = auth;
  const scopes = scope?.split(/\s+/) ?? [];
  const tokens = await requestAppTokens(http, { ...client, scopes, clientAuth }, audience);
  const { accessToken, refreshAt = Date.now() + assumedLifetimeMs } = tokens;
  return { accessToken, refreshAt, fetchedBy: fingerprint(auth), clientAuth };
}
