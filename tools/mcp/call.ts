import type { McpEndpoint, ToolContract } from '../../schemas/definitions/tools.ts';
import { stringifyJson, type JsonObject } from '../../schemas/json.ts';
import { phrase } from '../../schemas/phrase.ts';
import { ToolFault } from '../faults.ts';
import { credentialsOf, withKey } from '../http/tool.ts';
import type { PreparedCall, ToolContext } from '../tool.ts';
import { presentResult } from './content.ts';
import { resultIn } from './outcomes.ts';

type Reach = Pick<ToolContext, 'http' | 'auth' | 'account' | 'timeoutMs'>;

async function openSession(url: string, { http, auth, account: { accessToken }, timeoutMs }: Reach) {
  // The command line loads the catalog, and should not wait for the protocol's library.
  const { McpSession } = await import('./session.ts');
  const credentials = credentialsOf(
    accessToken === undefined ? auth : { type: 'bearer', token: accessToken },
  );
  return McpSession.open({ http, url: withKey(url, auth), timeoutMs, ...credentials });
}

export async function listMcpTools(url: string, reach: Reach): Promise<JsonObject[]> {
  const session = await openSession(url, reach);
  return session.listTools().finally(() => session.close());
}

/** Shakes hands, has today's definition of the tool admitted, and connects. The call is then sent once. */
export async function prepareMcpCall(
  tool: ToolContract,
  endpoint: McpEndpoint,
  input: JsonObject,
  context: ToolContext,
): Promise<PreparedCall> {
  const { admitMcpTool, isRepeat, saveFile } = context;
  if (!admitMcpTool) throw new Error(`Nothing checks the definition of ${tool.name}.`);
  const session = await openSession(endpoint.url, context);
  try {
    const offered = (await session.listTools()).find(({ name }) => name === endpoint.tool);
    const { definition, review } = await admitMcpTool(offered);
    const isRepeatable = review !== undefined && (review.readOnly || review.repeatable);
    if (isRepeat && !isRepeatable)
      throw new ToolFault(
        'refused',
        phrase(
          'it is no longer declared repeatable',
          'Das Werkzeug ist nicht mehr als wiederholbar gekennzeichnet',
        ),
      );
    const request = await session.prepareCall(definition, input);
    return {
      abandon: () => session.close(),
      async send() {
        const response = await request.send().finally(() => session.close());
        const result = resultIn(response, review !== undefined && (review.readOnly || review.trustErrors));
        return {
          body: stringifyJson(await presentResult(result, saveFile, tool)),
          isJson: true,
          origins: [tool.name],
        };
      },
    };
  } catch (error) {
    session.close();
    throw error;
  }
}
