import type { RunState } from '../../engine/run-state.ts';
import type { McpEndpoint, ToolContract } from '../../schemas/definitions/tools.ts';
import type { JsonObject } from '../../schemas/json.ts';
import { changeMcpServer, findMcpServer, type SavedMcpServer } from '../../store/mcp/servers.ts';
import { ToolFault } from '../../tools/faults.ts';
import type { ToolContext } from '../../tools/tool.ts';
import { openMcpCredentials, resealedAdvice } from '../connections/mcp-credentials.ts';
import { NotAllowed } from '../errors.ts';
import type { WorkerServices } from '../services.ts';
import { reviewOf } from './contracts.ts';
import { describeTool, fingerprintOf } from './offered.ts';

interface McpCall {
  run: RunState;
  tool: ToolContract;
  pinned: McpEndpoint;
}

const republish = 'or discard this run and publish the workflow again.';

/** Does the work with the server's credentials, or throws `NotAllowed` if the call may no longer be made. */
export async function atMcpServer<T>(
  { vault }: WorkerServices,
  call: McpCall,
  work: (reach: Pick<ToolContext, 'auth' | 'admitMcpTool'>) => Promise<T>,
): Promise<T> {
  const { run, pinned } = call;
  const credentials = openMcpCredentials(vault, run.workspace, await requireServer(call));
  if (!credentials)
    throw new NotAllowed({
      reason: 'reconnect',
      message: `${resealedAdvice(pinned.server)}, then resume.`,
    });
  try {
    return await work({ auth: credentials.auth, admitMcpTool: (definition) => admit(call, definition) });
  } catch (fault) {
    if (!(fault instanceof ToolFault && fault.kind === 'unauthorized')) throw fault;
    const message = `"${pinned.server}" does not take its credentials: ${fault.message}. Apply the MCP server with new ones, then resume.`;
    throw new NotAllowed({ reason: 'reconnect', message });
  }
}

async function requireServer({ run, tool, pinned }: McpCall): Promise<SavedMcpServer> {
  const saved = await findMcpServer(run.workspace, pinned.server);
  if (saved?.definition.url === pinned.url) return saved;
  const cause = saved
    ? `The address of ${tool.name} has changed since this version was published`
    : `${tool.name} was removed`;
  throw new NotAllowed({
    reason: 'permission',
    message: `${cause}. Put it back as it was and resume, ${republish}`,
  });
}

/** Judges the definition that the server has just given, by the reviews as they are now. */
async function admit(call: McpCall, definition: JsonObject | undefined) {
  const { tool, pinned } = call;
  const denial = (message: string) =>
    new NotAllowed({ reason: 'permission', message: `${message}, ${republish}` });
  const saved = await requireServer(call);
  if (!definition) throw denial(`The server no longer offers ${tool.name}. Resume when it does`);
  const name = tool.name.slice(pinned.server.length + 1);
  const fingerprint = fingerprintOf(pinned.url, definition);
  if (!saved.offered.some((offered) => offered.fingerprint === fingerprint))
    await noteChange(call, definition);

  const review = reviewOf(saved.definition, { name, fingerprint });
  const mark = tool.readOnly ? ' and marked it read-only' : '';
  if (!review && fingerprint !== pinned.fingerprint) {
    throw denial(
      `The server has changed the definition of ${tool.name}. Resume when an admin has reviewed it${mark}`,
    );
  }
  if (tool.readOnly && !review?.readOnly)
    throw denial(`${tool.name} is no longer marked read-only. Resume when it is`);
  return { definition, review };
}

/** Only this tool: the others may look different to this member than to the admin who listed them. */
async function noteChange({ run, pinned }: McpCall, definition: JsonObject): Promise<void> {
  const tool = await describeTool(run.workspace, pinned.url, definition);
  await changeMcpServer(run, pinned.server, (saved) =>
    saved?.definition.url === pinned.url
      ? { ...saved, offered: [...saved.offered.filter(({ name }) => name !== tool.name), tool] }
      : null,
  );
}
