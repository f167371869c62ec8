import * as oauth from 'oauth4webapi';
import { isJsonObject, type JsonObject } from '../schemas/json.ts';
import { phrase, PhrasedError } from '../schemas/phrase.ts';
import { withoutSecrets } from '../schemas/secrets.ts';
import { ToolFault } from './faults.ts';
import { faultOfStatus } from './http/answers.ts';
import type { GuardedClient } from './http/client.ts';
import type { OAuthDefinition } from './service.ts';

/** An authorization server, and Stellwerk as its client. */
export interface OAuthClient extends Omit<OAuthDefinition, 'app'> {
  clientId: string;
  /** Without one, it is a public client. */
  clientSecret?: string;
  /** If it is known, a callback that names another issuer is refused. */
  issuer?: string;
  /** What the tokens are for (RFC 8707). */
  resource?: string;
}

/** All that a request for tokens needs. */
type TokenClient = Omit<OAuthClient, 'authorizationUrl'>;

export interface Tokens {
  accessToken: string;
  refreshToken?: string;
  /** A little before the access token expires, in milliseconds since 1970. */
  refreshAt?: number;
  /** What the endpoint said beside them, such as the granted `scope`. */
  fields: JsonObject;
}

/** The token endpoint said no, and would again. `code` is OAuth's, such as `invalid_grant`. */
export class OAuthRefusal extends PhrasedError {
  constructor(readonly code: string) {
    super(
      phrase(
        `the service answered "${code.slice(0, 100)}"`,
        `Der Dienst antwortete mit „${code.slice(0, 100)}“`,
      ),
    );
  }
}

const tokenLimits = { timeoutMs: 20_000, maxBytes: 256 * 1024 };
const refreshMarginSeconds = 60;
const passingErrors = ['temporarily_unavailable', 'server_error', 'slow_down'];

export async function beginAuthorization(client: OAuthClient, redirectUri: string) {
  const state = oauth.generateRandomState();
  const verifier = oauth.generateRandomCodeVerifier();
  const url = new URL(client.authorizationUrl);
  const query = {
    ...client.parameters,
    ...resourceOf(client),
    ...(client.scopes.length > 0 && { scope: client.scopes.join(' ') }),
    response_type: 'code',
    client_id: client.clientId,
    redirect_uri: redirectUri,
    state,
    code_challenge: await oauth.calculatePKCECodeChallenge(verifier),
    code_challenge_method: 'S256',
  };
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
  return { url: url.href, state, verifier };
}

/** The caller has found the flow by its `state`. */
export async function redeemCode(
  http: GuardedClient,
  client: OAuthClient,
  callback: URLSearchParams,
  { redirectUri, verifier }: { redirectUri: string; verifier: string },
): Promise<Tokens> {
  const [error, issuer, code] = ['error', 'iss', 'code'].map((name) => callback.get(name));
  if (issuer && client.issuer && issuer !== client.issuer) throw new OAuthRefusal('another issuer');
  if (error || !code) throw new OAuthRefusal(error ?? 'no code');
  const grant = { code, redirect_uri: redirectUri, code_verifier: verifier };
  return requestTokens(http, client, 'authorization_code', grant);
}

export async function refreshTokens(http: GuardedClient, client: OAuthClient, refreshToken: string) {
  return requestTokens(http, client, 'refresh_token', { refresh_token: refreshToken });
}

/** The grant of client credentials, by which an app signs in as itself. */
export function requestAppTokens(
  http: GuardedClient,
  client: TokenClient,
  audience?: string,
): Promise<Tokens> {
  const scope = client.scopes.join(' ');
  const grant = { ...(scope && { scope }), ...(audience && { audience }) };
  return requestTokens(http, client, 'client_credentials', grant);
}

const resourceOf = ({ resource }: TokenClient) => (resource === undefined ? undefined : { resource });

/**
 * The ways to send the client's secret, in the order in which they are tried. The standard wants both halves of
 * Basic authentication percent-encoded. Some servers, such as Google's, do not decode them, and others insist on it.
 */
function authenticationsOf({ clientId, clientSecret, clientAuth }: TokenClient): oauth.ClientAuth[] {
  if (!clientSecret) return [oauth.None()];
  if (clientAuth !== 'basic') return [oauth.ClientSecretPost(clientSecret)];
  const halves = [clientId, clientSecret];
  const pairs = new Set([halves.map(encodeURIComponent).join(':'), halves.join(':')]);
  return [...pairs].map((pair) => (_server, _client, _body, headers) => {
    headers.set('authorization', `Basic ${Buffer.from(pair).toString('base64')}`);
  });
}

/** Throws an `OAuthRefusal`, or a `ToolFault` if there is no usable answer. */
async function requestTokens(
  http: GuardedClient,
  client: TokenClient,
  grantType: string,
  grant: Record<string, string>,
  [authentication = oauth.None(), ...others] = authenticationsOf(client),
): Promise<Tokens> {
  const server = { issuer: client.issuer ?? client.tokenUrl, token_endpoint: client.tokenUrl };
  const response = await oauth.genericTokenEndpointRequest(
    server,
    { client_id: client.clientId },
    authentication,
    grantType,
    { ...grant, ...resourceOf(client) },
    // oxlint-disable-next-line typescript/no-deprecated -- an operator may name a plain address
    { [oauth.customFetch]: http.fetcher(tokenLimits), [oauth.allowInsecureRequests]: true },
  );
  const { status, headers } = response;
  const answer: unknown = await response.json().catch(() => undefined);
  if (status === 429 || status >= 500)
    throw faultOfStatus({ status, headers: Object.fromEntries(headers) }, '');
  const body = isJsonObject(answer) ? (client.standardize?.(answer) ?? answer) : {};
  if (others.length > 0 && (status === 401 || body.error === 'invalid_client'))
    return requestTokens(http, client, grantType, grant, others);
  if (typeof body.error === 'string' && !passingErrors.includes(body.error))
    throw new OAuthRefusal(withoutSecrets(body.error, [...Object.values(grant), client.clientSecret ?? '']));
  // An admin types this address, and many such servers give no error in OAuth's form.
  if (grantType === 'client_credentials' && status >= 300 && status !== 408 && typeof body.error !== 'string')
    throw new OAuthRefusal(`status ${status}`);
  return tokensIn(body, status);
}

function tokensIn(body: JsonObject, status: number): Tokens {
  const { access_token: accessToken, refresh_token: refreshToken, expires_in, id_token, ...fields } = body;
  if (typeof accessToken !== 'string' || !/^[\x21-\x7e]+$/.test(accessToken))
    throw new ToolFault(
      'error',
      phrase(
        `the service answered ${status} without a token`,
        `Der Dienst antwortete mit ${status}, aber ohne Token`,
      ),
    );
  const seconds = Number(expires_in ?? NaN);
  return {
    accessToken,
    fields,
    ...(typeof refreshToken === 'string' && refreshToken !== '' && { refreshToken }),
    ...(Number.isFinite(seconds) && {
      refreshAt: Date.now() + Math.max(seconds - refreshMarginSeconds, seconds / 2) * 1000,
    }),
  };
}
