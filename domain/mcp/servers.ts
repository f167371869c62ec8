import { checkShape } from '../../schemas/check.ts';
import { McpServer, type McpServerView } from '../../schemas/definitions/mcp.ts';
import { isJsonObject } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import type { Page, PageQuery } from '../../schemas/paging.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { withoutPeriod } from '../../schemas/sentences.ts';
import { readPage } from '../../store/database.ts';
import { findIntegration } from '../../store/definitions/integrations.ts';
import {
  changeMcpServer,
  findMcpDefinitions,
  findMcpServer,
  removeMcpServer,
  type SavedMcpServer,
} from '../../store/mcp/servers.ts';
import { catalogWith } from '../../tools/catalog.ts';
import { ToolFault } from '../../tools/faults.ts';
import { callbackPath } from '../connections/authorizing.ts';
import { NeedsConnection } from '../connections/credentials.ts';
import {
  openMcpCredentials,
  savedAuthOf,
  sealMcpCredentials,
  type McpCredentials,
} from '../connections/mcp-credentials.ts';
import { invalid, notFound, Refusal } from '../errors.ts';
import type { ApiServices, CommonServices } from '../services.ts';
import { askAgain, isBlank, withKeptSecrets } from '../sources/kept-secrets.ts';
import { locate, readDefinition } from '../sources/reading.ts';
import { ownerOf, requireAdmin, requireBuilder } from '../workspaces/access.ts';
import { audited } from '../workspaces/audit.ts';
import { fetchOffered } from './listing.ts';
import { problemsOfReviews } from './reviews.ts';

/** A server that does not answer, or does not take the credentials, replaces nothing. */
export async function putMcpServer(
  services: ApiServices,
  member: Member,
  key: string,
  source: string,
): Promise<McpServerView> {
  requireAdmin(member);
  const given = await readDefinition(member.workspace, key, source);
  const before = await findMcpServer(member.workspace, key);
  const opened = before ? openMcpCredentials(services.vault, member.workspace, before) : undefined;
  const whole = withKeptSecrets(given, 'url', before && savedAuthOf(before.definition, opened, given));
  const checked = checkShape(McpServer, whole);
  if (!checked.ok) throw invalid(await locate(member.workspace, source, checked.problems));
  const { auth, tools, ...rest } = checked.value;
  await requireFreeKey(member.workspace, key);

  const credentials = await credentialsFor(services, member, checked.value, opened?.client).catch(
    refuseAsUnreachable,
  );
  // The server names its token endpoint, so that can change while its own address stays.
  const isSecretKept = isJsonObject(given.auth) && isBlank(given.auth.clientSecret) && 'clientSecret' in auth;
  if (isSecretKept && credentials.client?.tokenUrl !== opened?.client?.tokenUrl)
    throw askAgain(
      'clientSecret',
      phrase(
        `since the server names another token endpoint, ${credentials.client?.tokenUrl ?? ''}`,
        `da der Server einen anderen Token-Endpunkt nennt, ${credentials.client?.tokenUrl ?? ''}`,
      ),
    );
  const definition = { ...rest, auth: viewOfAuth(auth), tools: tools ?? {} };
  const sealedAuth = sealMcpCredentials(services.vault, member.workspace, key, credentials);
  // With OAuth, nobody can connect before the server is saved. Its tools then come with a refresh.
  const listed = await fetchOffered(services, member, { definition, sealedAuth }).catch((error: unknown) =>
    error instanceof NeedsConnection ? undefined : refuseAsUnreachable(error),
  );
  const problems = listed ? problemsOfReviews(definition.tools, listed) : [];
  if (problems.length) throw invalid(await locate(member.workspace, source, problems));

  const details = { url: rest.url, hosting: rest.hosting, auth: auth.type, tools };
  const saved = await audited(member, { action: 'mcp_server.saved', subject: key, details }, () =>
    changeMcpServer(ownerOf(member), key, (now) => ({
      definition: { ...definition, tools: tools ?? now?.definition.tools ?? {} },
      sealedAuth,
      offered: listed ?? (now?.definition.url === rest.url ? now.offered : []),
    })),
  );
  return saved.definition;
}

/** A server may have one of these keys, and then hides the built-in tools of that key. */
const yieldingKeys = ['events'];

async function requireFreeKey(workspace: string, key: string): Promise<void> {
  const lowerKey = key.toLowerCase();
  const isBuiltin =
    !yieldingKeys.includes(lowerKey) &&
    [...catalogWith([]).keys()].some((name) => name.startsWith(`${lowerKey}.`));
  if (isBuiltin || (await findIntegration(workspace, key))) {
    const holder = isBuiltin
      ? phrase('built-in tools', 'eingebauter Werkzeuge')
      : phrase('an HTTP integration', 'einer HTTP-Integration');
    throw invalid([
      {
        path: 'key',
        message: phrase(
          `"${key}" is the name of ${en(holder)}. Choose another key`,
          `„${key}“ ist der Name ${de(holder)}. Wählen Sie einen anderen Schlüssel`,
        ),
      },
    ]);
  }
  const others = (await findMcpDefinitions(workspace)).filter(({ definition }) => definition.key !== key);
  if (others.length >= limits.mcpServersPerWorkspace) {
    throw new Refusal(
      'conflict',
      phrase(
        `A workspace has at most ${limits.mcpServersPerWorkspace} MCP servers.`,
        `Ein Arbeitsbereich kann höchstens ${limits.mcpServersPerWorkspace} MCP-Server haben.`,
      ),
    );
  }
}

async function credentialsFor(
  { outbound, publicUrl }: ApiServices,
  member: Member,
  { url, auth }: McpServer,
  before: McpCredentials['client'],
): Promise<McpCredentials> {
  if (auth.type !== 'oauth') return { auth };
  const http = await outbound.clientFor(member);
  // MCP's library is large, and many instances never need it.
  const { discoverClient } = await import('../../tools/mcp/discovery.ts');
  const client = await discoverClient(http, { ...auth, url, redirectUri: publicUrl + callbackPath, before });
  return { auth: { type: 'none' }, client };
}

function viewOfAuth(auth: McpServer['auth']): McpServerView['auth'] {
  if (auth.type !== 'oauth') return { type: auth.type, ...('name' in auth && { name: auth.name }) };
  const { clientSecret, ...shown } = auth;
  return { ...shown, ...(clientSecret !== undefined && { hasClientSecret: true }) };
}

function refuseAsUnreachable(fault: unknown): never {
  if (!(fault instanceof ToolFault)) throw fault;
  const path = fault.kind === 'unauthorized' ? 'auth' : 'url';
  throw invalid([
    {
      path,
      message: phrase(`did not work: ${en(fault.phrase)}`, `hat nicht funktioniert: ${de(fault.phrase)}`),
    },
  ]);
}

export async function refreshMcpServer(services: CommonServices, member: Member, key: string): Promise<void> {
  requireAdmin(member);
  const saved = await requireMcpServer(member, key);
  const offered = await fetchOffered(services, member, saved).catch((error: unknown) => {
    if (!(error instanceof ToolFault || error instanceof NeedsConnection)) throw error;
    throw new Refusal(
      'conflict',
      phrase(
        `The tools of "${key}" cannot be listed: ${withoutPeriod(en(error.phrase))}.`,
        `Die Werkzeuge von „${key}“ lassen sich nicht auflisten: ${withoutPeriod(de(error.phrase))}.`,
      ),
    );
  });
  await audited(
    member,
    { action: 'mcp_server.refreshed', subject: key, details: { tools: offered.length } },
    () =>
      changeMcpServer(ownerOf(member), key, (now) =>
        now?.definition.url === saved.definition.url ? { ...now, offered } : null,
      ),
  );
}

export async function requireMcpServer(member: Member, key: string): Promise<SavedMcpServer> {
  requireBuilder(member);
  const saved = await findMcpServer(member.workspace, key);
  if (!saved) throw notFound(phrase(`MCP server "${key}"`, `Der MCP-Server „${key}“`));
  return saved;
}

export async function getMcpServers(
  member: Member,
  { limit, cursor = '' }: PageQuery,
): Promise<Page<McpServerView>> {
  requireBuilder(member);
  const servers = (await findMcpDefinitions(member.workspace))
    .map(({ definition }) => definition)
    .filter(({ key }) => key > cursor);
  return readPage(
    { limit },
    (count) => Promise.resolve(servers.slice(0, count)),
    ({ key }) => key,
  );
}

export async function deleteMcpServer(member: Member, key: string): Promise<void> {
  requireAdmin(member);
  const event = { action: 'mcp_server.deleted', subject: key } as const;
  if (!(await audited(member, event, () => removeMcpServer(member.workspace, key))))
    throw notFound(phrase(`MCP server "${key}"`, `Der MCP-Server „${key}“`));
}
