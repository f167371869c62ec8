import { propertyNames, takesOtherProperties } from '../../compiler/json-schema/navigate.ts';
import type { McpReview, McpServerView, OfferedTool } from '../../schemas/definitions/mcp.ts';
import { anyParameter, type ToolContract } from '../../schemas/definitions/tools.ts';
import { own } from '../../schemas/json.ts';
import type { SavedMcpServer } from '../../store/mcp/servers.ts';

/** The review of this very definition, if there is one. */
export function reviewOf(
  { tools }: McpServerView,
  { name, fingerprint }: Pick<OfferedTool, 'name' | 'fingerprint'>,
): McpReview | undefined {
  const review = own(tools, name);
  return review?.fingerprint === fingerprint ? review : undefined;
}

export function contractsOfMcpServer({ definition: server, offered }: SavedMcpServer): ToolContract[] {
  const { key, url, hosting, timeoutSeconds, auth } = server;
  return offered
    .filter(({ usable }) => usable)
    .map((tool) => {
      const { readOnly = false, repeatable = false, destinations } = reviewOf(server, tool) ?? {};
      return {
        name: `${key}.${tool.name}`,
        description: tool.description,
        input: tool.input,
        readOnly,
        // Until an admin has named them, any parameter may be one.
        destinations: destinations ?? (readOnly ? [] : parametersOf(tool)),
        recovery: readOnly || repeatable ? 'repeat' : 'ask',
        hosting,
        external: true,
        timeoutSeconds,
        endpoint: { type: 'mcp', server: key, url, tool: tool.serverName, fingerprint: tool.fingerprint },
        ...(auth.type === 'oauth' && { connection: key }),
      };
    });
}

function parametersOf({ input }: OfferedTool): string[] {
  return takesOtherProperties(input) ? [anyParameter] : [...new Set(propertyNames(input, input))];
}
