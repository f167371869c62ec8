import { pipeline } from 'node:stream/promises';
import { createMcpHandler, Server, type CallToolResult, type Tool } from '@modelcontextprotocol/server';
import { callTool } from '../../domain/mcp-serving/calls.ts';
import { instructions, listTools } from '../../domain/mcp-serving/tools.ts';
import { stringifyJson, type Json, type JsonObject } from '../../schemas/json.ts';
import { en } from '../../schemas/phrase.ts';
import { describeProblems } from '../../schemas/problems.ts';
import { requestIdParameter, type RunReport } from '../../schemas/runs/mcp-serving.ts';
import { explain } from '../errors.ts';
import type { Exchange } from '../route.ts';

function resultOf(report: RunReport): CallToolResult {
  // The SDK writes plain JSON, in which only text keeps all the digits of a long integer.
  const plain = JSON.stringify(report, (_key, value: unknown) =>
    typeof value === 'bigint' ? String(value) : value,
  );
  return {
    content: [{ type: 'text', text: stringifyJson(report) }],
    structuredContent: JSON.parse(plain) as JsonObject,
    isError: ['failed', 'rejected', 'cancelled'].includes(report.status),
  };
}

function createServer({ services, member, request, stop }: Exchange) {
  function describe(error: unknown): string {
    const { status, detail, problems } = explain(error, request, services.log);
    if (problems) return en(describeProblems(problems));
    return status === 503
      ? `The database cannot be reached. Try again, with the same ${requestIdParameter}.`
      : en(detail);
  }
  // oxlint-disable-next-line typescript/no-deprecated -- `McpServer` would need all tools loaded for each call
  const server = new Server(
    { name: 'stellwerk', version: '1' },
    { capabilities: { tools: {} }, instructions },
  );
  server.setRequestHandler('tools/list', ({ params }) =>
    listTools(member, params?.cursor).then(
      ({ tools, ...rest }) => ({ tools: tools as Tool[], ...rest }),
      (error: unknown) => Promise.reject(new Error(describe(error))),
    ),
  );
  server.setRequestHandler('tools/call', ({ params: { name, arguments: args = {} } }) =>
    callTool(services, member, { name, args: args as JsonObject }, stop).then(
      resultOf,
      (error: unknown): CallToolResult => ({
        content: [{ type: 'text', text: describe(error) }],
        isError: true,
      }),
    ),
  );
  return server;
}

/** Answers one message, in whichever revision of the protocol it comes. */
export async function serve(exchange: Exchange, message: Json): Promise<void> {
  const { services, request, response } = exchange;
  // The list of tools is read anew each time, so there is nothing to subscribe to.
  const handler = createMcpHandler(() => createServer(exchange), { maxSubscriptions: 0 });
  const headers = Object.entries(request.headers).map(([name, value]) => [name, String(value)]);
  const asked = new Request(`${services.publicUrl}/mcp`, { method: 'POST', headers });
  try {
    const answer = await handler.fetch(asked, { parsedBody: message });
    response.status(answer.status).setHeaders(answer.headers).set('Cache-Control', 'no-store');
    // A caller who hangs up has no use for an error.
    await pipeline(answer.body ?? [], response).catch(() => undefined);
  } finally {
    await handler.close();
  }
}
