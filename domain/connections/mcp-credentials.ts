import { fingerprint } from '../../engine/fingerprint.ts';
import type { Auth } from '../../schemas/definitions/integration.ts';
import type { McpServerView } from '../../schemas/definitions/mcp.ts';
import { isJsonObject, type JsonObject } from '../../schemas/json.ts';
import { phrase, verbatim, type Phrase } from '../../schemas/phrase.ts';
import type { SavedMcpServer } from '../../store/mcp/servers.ts';
import type { McpOAuthClient } from '../../tools/mcp/discovery.ts';
import type { SavedAuth } from '../sources/kept-secrets.ts';
import type { Vault } from '../vault.ts';

/** With OAuth, `auth` is `none`, and each member has tokens of their own. */
export interface McpCredentials {
  auth: Auth;
  client?: McpOAuthClient;
}

type Sealed = Omit<SavedMcpServer, 'offered'>;

const placeOf = (workspace: string, key: string) => `mcp/${workspace}/${key}`;

export function sealMcpCredentials(
  vault: Vault,
  workspace: string,
  key: string,
  credentials: McpCredentials,
): string {
  return vault.seal(JSON.stringify(credentials), placeOf(workspace, key));
}

/** Undefined if they were sealed under another secret. */
export function openMcpCredentials(
  vault: Vault,
  workspace: string,
  { definition, sealedAuth }: Sealed,
): McpCredentials | undefined {
  if (definition.auth.type === 'none') return { auth: { type: 'none' } };
  const text = vault.open(sealedAuth, placeOf(workspace, definition.key));
  return text === undefined ? undefined : (JSON.parse(text) as McpCredentials);
}

/** What the `given` definition may keep of the saved one. A client's secret belongs to that client alone. */
export function savedAuthOf(
  { url: address, auth }: McpServerView,
  opened: McpCredentials | undefined,
  given: JsonObject,
): SavedAuth | null {
  const { type, clientId, hasClientSecret } = auth;
  if (type !== 'oauth') return { type, address, parts: opened?.auth };
  const givenId = isJsonObject(given.auth) && given.auth.clientId;
  if (!hasClientSecret || typeof givenId !== 'string' || givenId.trim() !== clientId) return null;
  return { type, address, parts: { clientSecret: opened?.client?.clientSecret } };
}

export const resealedAdvice = (key: string): Phrase =>
  phrase(
    `The credentials of "${key}" were saved under another STELLWERK_SECRET. Apply the MCP server again, or save it anew under Tools`,
    `Die Zugangsdaten von „${key}“ wurden unter einem anderen STELLWERK_SECRET gespeichert. Speichern Sie den MCP-Server erneut`,
  );

export function providerOfMcpServer(vault: Vault, workspace: string, saved: Sealed) {
  const { key, name = key, hosting, url, auth } = saved.definition;
  const provider = { key, name: verbatim(name), hosting, baseUrl: url };
  if (auth.type !== 'oauth') return provider;
  const client = openMcpCredentials(vault, workspace, saved)?.client;
  return {
    ...provider,
    // Tokens go only to the server and the token endpoint that they were granted for.
    audience: fingerprint([url, client?.tokenUrl, client?.clientId]),
    connect: { oauth: () => Promise.resolve(client ?? { problem: resealedAdvice(key) }) },
  };
}
