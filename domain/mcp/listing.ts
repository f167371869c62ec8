import type { OfferedTool } from '../../schemas/definitions/mcp.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import type { SavedMcpServer } from '../../store/mcp/servers.ts';
import { listMcpTools } from '../../tools/mcp/call.ts';
import type { Account } from '../../tools/service.ts';
import { withAccount } from '../connections/accounts.ts';
import { chooseConnection } from '../connections/choice.ts';
import { NeedsConnection, noAccount } from '../connections/credentials.ts';
import { openMcpCredentials, providerOfMcpServer, resealedAdvice } from '../connections/mcp-credentials.ts';
import type { CommonServices } from '../services.ts';
import { ownerOf } from '../workspaces/access.ts';
import { describeTools } from './offered.ts';

/** Someone is waiting for the answer. */
const longestListingSeconds = 60;

/** Asks a server for its tools; with OAuth, as this member. Throws a `ToolFault` or `NeedsConnection`. */
export async function fetchOffered(
  services: CommonServices,
  member: Member,
  server: Omit<SavedMcpServer, 'offered'>,
): Promise<OfferedTool[]> {
  const { key, url, timeoutSeconds } = server.definition;
  const credentials = openMcpCredentials(services.vault, member.workspace, server);
  if (!credentials) throw new NeedsConnection(resealedAdvice(key));
  const reach = {
    http: await services.outbound.clientFor(member),
    auth: credentials.auth,
    timeoutMs: Math.min(timeoutSeconds, longestListingSeconds) * 1000,
  };
  const list = async (account: Account) =>
    describeTools(member.workspace, url, await listMcpTools(url, { ...reach, account }));
  if (!credentials.client) return list(noAccount);

  const only = await chooseConnection(ownerOf(member), key);
  // Of several connections, the one that has the server's key lists.
  const connection =
    only instanceof NeedsConnection ? await chooseConnection(ownerOf(member), key, { [key]: key }) : only;
  if (connection instanceof NeedsConnection) throw connection;
  return withAccount(
    services,
    providerOfMcpServer(services.vault, member.workspace, server),
    connection,
    list,
  );
}
