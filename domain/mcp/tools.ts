import type { McpReview, McpToolView } from '../../schemas/definitions/mcp.ts';
import type { Page, PageQuery } from '../../schemas/paging.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { readPage } from '../../store/database.ts';
import { changeMcpServer } from '../../store/mcp/servers.ts';
import { invalid, notFound, Refusal } from '../errors.ts';
import { ownerOf, requireAdmin } from '../workspaces/access.ts';
import { audited } from '../workspaces/audit.ts';
import { problemsOfReview, viewOfTool } from './reviews.ts';
import { requireMcpServer } from './servers.ts';

export async function getMcpTools(
  member: Member,
  key: string,
  { limit, cursor = '' }: PageQuery,
): Promise<Page<McpToolView>> {
  const { definition, offered } = await requireMcpServer(member, key);
  const tools = offered.filter(({ name }) => name > cursor).sort((a, b) => (a.name < b.name ? -1 : 1));
  const views = (count: number) => tools.slice(0, count).map((tool) => viewOfTool(definition, tool));
  return readPage(
    { limit },
    (count) => Promise.resolve(views(count)),
    ({ name }) => name,
  );
}

/** Replaces the tool's review. It asks the server nothing, so a mark can be withdrawn while that is down. */
export async function reviewMcpTool(
  member: Member,
  key: string,
  name: string,
  review: McpReview,
): Promise<void> {
  requireAdmin(member);
  await audited(member, { action: 'mcp_tool.reviewed', subject: `${key}.${name}`, details: review }, () =>
    changeMcpServer(ownerOf(member), key, (saved) => {
      const tool = saved?.offered.find((offered) => offered.name === name);
      if (!saved || !tool)
        throw notFound(
          phrase(
            `tool "${name}" of an MCP server "${key}"`,
            `Das Werkzeug „${name}“ des MCP-Servers „${key}“`,
          ),
        );
      if (tool.fingerprint !== review.fingerprint) {
        throw new Refusal(
          'conflict',
          phrase(
            `That is not the fingerprint of "${name}" as it is now. Read the tool again.`,
            `Das ist nicht der aktuelle Fingerabdruck von „${name}“. Sehen Sie sich das Werkzeug erneut an.`,
          ),
        );
      }
      const problems = problemsOfReview(review, tool);
      if (problems.length) throw invalid(problems);
      return {
        ...saved,
        definition: { ...saved.definition, tools: { ...saved.definition.tools, [name]: review } },
      };
    }),
  );
}
