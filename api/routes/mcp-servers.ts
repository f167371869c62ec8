import {
  deleteMcpServer,
  getMcpServers,
  putMcpServer,
  refreshMcpServer,
  requireMcpServer,
} from '../../domain/mcp/servers.ts';
import { getMcpTools, reviewMcpTool } from '../../domain/mcp/tools.ts';
import { McpReview, McpServer, McpServerView, McpToolView } from '../../schemas/definitions/mcp.ts';
import { pageOf, PageQuery } from '../../schemas/paging.ts';
import { readDefinitionText } from '../bodies.ts';
import { route, yamlOrJson } from '../route.ts';

export const mcpServerRoutes = [
  route(
    {
      method: 'get',
      path: '/mcp-servers',
      summary: 'List MCP servers',
      query: PageQuery,
      answer: pageOf(McpServerView),
    },
    ({ member, query }) => getMcpServers(member, query),
  ),
  route(
    {
      method: 'put',
      path: '/mcp-servers/{key}',
      summary: 'Save an MCP server and fetch its tools; its secrets never come back',
      rawBody: yamlOrJson(McpServer),
      answer: McpServerView,
    },
    async ({ services, member, params, request }) =>
      putMcpServer(services, member, params.key, await readDefinitionText(request)),
  ),
  route(
    { method: 'get', path: '/mcp-servers/{key}', summary: 'Get an MCP server', answer: McpServerView },
    async ({ member, params }) => (await requireMcpServer(member, params.key)).definition,
  ),
  route(
    { method: 'delete', path: '/mcp-servers/{key}', summary: 'Delete an MCP server' },
    ({ member, params }) => deleteMcpServer(member, params.key),
  ),
  route(
    { method: 'post', path: '/mcp-servers/{key}/refresh', summary: 'Fetch the tools of an MCP server again' },
    ({ services, member, params }) => refreshMcpServer(services, member, params.key),
  ),
  route(
    {
      method: 'get',
      path: '/mcp-servers/{key}/tools',
      summary: 'List the tools of an MCP server, with their hints and reviews',
      query: PageQuery,
      answer: pageOf(McpToolView),
    },
    ({ member, params, query }) => getMcpTools(member, params.key, query),
  ),
  route(
    {
      method: 'post',
      path: '/mcp-servers/{key}/tools/{tool}/review',
      summary: 'Say whether a tool only reads, can be repeated, and where it writes',
      body: McpReview,
    },
    ({ member, params, body }) => reviewMcpTool(member, params.key, params.tool, body),
  ),
];
