import { contractsOf } from '../../compiler/integration.ts';
import type { Catalog } from '../../schemas/definitions/tools.ts';
import type { PageQuery } from '../../schemas/paging.ts';
import type { Language } from '../../schemas/phrase.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { readPage } from '../../store/database.ts';
import { findIntegrationsOf } from '../../store/definitions/integrations.ts';
import { findMcpServers } from '../../store/mcp/servers.ts';
import { catalogWith, showTool } from '../../tools/catalog.ts';
import { contractsOfMcpServer } from '../mcp/contracts.ts';
import { requireBuilder } from '../workspaces/access.ts';

export async function catalogOf(workspace: string): Promise<Catalog> {
  const [integrations, servers] = await Promise.all([
    findIntegrationsOf(workspace),
    findMcpServers(workspace),
  ]);
  return catalogWith([...integrations.flatMap(contractsOf), ...servers.flatMap(contractsOfMcpServer)]);
}

export async function getTools(member: Member, { limit, cursor = '' }: PageQuery, language: Language) {
  requireBuilder(member);
  const tools = [...(await catalogOf(member.workspace)).values()]
    .filter(({ name }) => name > cursor)
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  return readPage(
    { limit },
    (count) => Promise.resolve(tools.slice(0, count).map((tool) => showTool(tool, language))),
    ({ name }) => name,
  );
}
