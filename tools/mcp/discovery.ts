import {
  checkResourceAllowed,
  discoverAuthorizationServerMetadata,
  discoverOAuthProtectedResourceMetadata,
  extractWWWAuthenticateParams,
  registerClient,
  type AuthorizationServerMetadata,
} from '@modelcontextprotocol/client';
import type { McpOAuth } from '../../schemas/definitions/mcp.ts';
import { de, en, mapPhrase, phrase, PhrasedError, phraseOf } from '../../schemas/phrase.ts';
import { ToolFault } from '../faults.ts';
import type { GuardedClient } from '../http/client.ts';
import type { OAuthClient } from '../oauth.ts';

/** `registeredFor` is the redirect address, if Stellwerk registered itself. */
export type McpOAuthClient = OAuthClient & { registeredFor?: string };

interface Wish extends McpOAuth {
  url: string;
  redirectUri: string;
  /** Connections belong to a client, so a registration is kept for as long as it fits. */
  before?: McpOAuthClient;
}

const fetchLimits = { timeoutMs: 20_000, maxBytes: 256 * 1024 };

/** Finds a server's authorization server (RFC 9728), and becomes its client. Throws a `ToolFault`. */
export async function discoverClient(http: GuardedClient, wish: Wish): Promise<McpOAuthClient> {
  try {
    return await discover(http.fetcher(fetchLimits), wish);
  } catch (error) {
    if (error instanceof ToolFault) throw error;
    const cause = mapPhrase(phraseOf(error), (text) => text.slice(0, 500));
    throw new ToolFault(
      'refused',
      phrase(`its OAuth could not be set up: ${en(cause)}`, `OAuth ließ sich nicht einrichten: ${de(cause)}`),
    );
  }
}

async function discover(fetchFn: typeof fetch, wish: Wish): Promise<McpOAuthClient> {
  const { url } = wish;
  const { resourceMetadataUrl, scope } = await challengeOf(fetchFn, url);
  const described = await discoverOAuthProtectedResourceMetadata(url, { resourceMetadataUrl }, fetchFn).catch(
    (error: unknown) => {
      if (error instanceof ToolFault) throw error;
    },
  );
  // A server of the protocol's first year describes nothing, and is its own authorization server.
  const {
    resource,
    authorization_servers: [issuer = new URL('/', url).href] = [],
    scopes_supported,
  } = described ?? {};
  // Else a server could have tokens issued that are meant for another.
  if (resource && !checkResourceAllowed({ requestedResource: url, configuredResource: resource })) {
    throw new PhrasedError(
      phrase(`its metadata is that of ${resource}`, `Die Metadaten des Servers gehören zu ${resource}`),
    );
  }
  const metadata =
    (await discoverAuthorizationServerMetadata(issuer, { fetchFn })) ?? usualMetadataOf(issuer);
  if (metadata.code_challenge_methods_supported?.includes('S256') === false)
    throw new PhrasedError(
      phrase(`${metadata.issuer} does not offer PKCE`, `${metadata.issuer} bietet kein PKCE an`),
    );
  const { authorization_endpoint: authorizationUrl, token_endpoint: tokenUrl } = metadata;
  const protocols = ['https:', new URL(url).protocol];
  if (![authorizationUrl, tokenUrl].every((address) => protocols.includes(new URL(address).protocol))) {
    throw new PhrasedError(
      phrase(
        `${metadata.issuer} has an endpoint that is not https`,
        `${metadata.issuer} hat einen Endpunkt ohne https`,
      ),
    );
  }
  const asked = scope?.split(' ').filter(Boolean) ?? scopes_supported ?? [];
  const offline =
    metadata.scopes_supported?.filter((name) => name === 'offline_access' && asked.length > 0) ?? [];
  const scopes = wish.scopes ?? [...new Set([...asked, ...offline])];
  return {
    ...(await identityAt(fetchFn, metadata, scopes, wish)),
    issuer: metadata.issuer,
    authorizationUrl,
    tokenUrl,
    resource,
    scopes,
    // OpenID Connect gives no refresh token without it.
    ...(scopes.includes('offline_access') && { parameters: { prompt: 'consent' } }),
  };
}

/** What the protocol assumes of an authorization server that does not describe itself. */
function usualMetadataOf(issuer: string): AuthorizationServerMetadata {
  const { origin } = new URL(issuer);
  return {
    issuer: issuer.replace(/\/$/, ''),
    authorization_endpoint: `${origin}/authorize`,
    token_endpoint: `${origin}/token`,
    registration_endpoint: `${origin}/register`,
    response_types_supported: ['code'],
  };
}

async function challengeOf(fetchFn: typeof fetch, url: string) {
  const response = await fetchFn(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json', accept: 'application/json, text/event-stream' },
    body: JSON.stringify({ jsonrpc: '2.0', id: 0, method: 'ping' }),
  });
  await response.body?.cancel();
  return extractWWWAuthenticateParams(response);
}

async function identityAt(
  fetchFn: typeof fetch,
  metadata: AuthorizationServerMetadata,
  scopes: string[],
  { clientId, clientSecret, redirectUri, before }: Wish,
): Promise<Pick<McpOAuthClient, 'clientId' | 'clientSecret' | 'clientAuth' | 'registeredFor'>> {
  const { issuer, token_endpoint_auth_methods_supported: methods = ['client_secret_basic'] } = metadata;
  // The body comes first, since servers disagree on how a secret is encoded for Basic authentication.
  const withSecret = ['client_secret_post', 'client_secret_basic'].find((name) => methods.includes(name));
  if (clientId)
    return { clientId, clientSecret, clientAuth: withSecret === 'client_secret_basic' ? 'basic' : 'body' };
  if (
    before?.registeredFor === redirectUri &&
    before.issuer === issuer &&
    before.scopes.join() === scopes.join()
  ) {
    return {
      clientId: before.clientId,
      clientSecret: before.clientSecret,
      clientAuth: before.clientAuth,
      registeredFor: redirectUri,
    };
  }
  if (!metadata.registration_endpoint) {
    throw new PhrasedError(
      phrase(
        `${issuer} registers no clients. Make one there for ${redirectUri}, and give its clientId`,
        `${issuer} registriert keine Clients. Legen Sie dort einen für ${redirectUri} an, und geben Sie seine Client-ID an`,
      ),
    );
  }
  const method = methods.includes('none') ? 'none' : withSecret;
  // oxlint-disable-next-line typescript/no-deprecated -- its successor needs a public https address
  const registered = await registerClient(issuer, {
    metadata,
    fetchFn,
    scope: scopes.join(' ') || undefined,
    clientMetadata: {
      client_name: 'Stellwerk',
      redirect_uris: [redirectUri],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: method,
    },
  });
  const granted = registered.token_endpoint_auth_method ?? method;
  return {
    clientId: registered.client_id,
    clientSecret: granted === 'none' ? undefined : registered.client_secret,
    clientAuth: granted === 'client_secret_post' ? 'body' : 'basic',
    registeredFor: redirectUri,
  };
}
