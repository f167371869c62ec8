import type { RunState } from '../../engine/run-state.ts';
import type { McpEndpoint, ToolContract } from '../../schemas/definitions/tools.ts';
import type { JsonObject } from '../../schemas/json.ts';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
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

const republish = phrase(
  'or discard this run and publish the workflow again.',
  'Oder verwerfen Sie diesen Lauf, und veröffentlichen Sie den Workflow erneut.',
);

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
      message: phrase(
        `${en(resealedAdvice(pinned.server))}, then resume.`,
        `${de(resealedAdvice(pinned.server))}, und setzen Sie den Lauf dann fort.`,
      ),
    });
  try {
    return await work({ auth: credentials.auth, admitMcpTool: (definition) => admit(call, definition) });
  } catch (fault) {
    if (!(fault instanceof ToolFault && fault.kind === 'unauthorized')) throw fault;
    const message = phrase(
      `"${pinned.server}" does not take its credentials: ${en(fault.phrase)}. Apply the MCP server with new ones, then resume.`,
      `„${pinned.server}“ nimmt die Zugangsdaten nicht an: ${de(fault.phrase)}. Speichern Sie den MCP-Server mit neuen, und setzen Sie den Lauf dann fort.`,
    );
    throw new NotAllowed({ reason: 'reconnect', message });
  }
}

async function requireServer({ run, tool, pinned }: McpCall): Promise<SavedMcpServer> {
  const saved = await findMcpServer(run.workspace, pinned.server);
  if (saved?.definition.url === pinned.url) return saved;
  const cause = saved
    ? phrase(
        `The address of ${tool.name} has changed since this version was published`,
        `Die Adresse von ${tool.name} hat sich geändert, seit diese Version veröffentlicht wurde`,
      )
    : phrase(`${tool.name} was removed`, `${tool.name} wurde entfernt`);
  throw new NotAllowed({
    reason: 'permission',
    message: phrase(
      `${en(cause)}. Put it back as it was and resume, ${en(republish)}`,
      `${de(cause)}. Stellen Sie den alten Stand wieder her, und setzen Sie den Lauf fort. ${de(republish)}`,
    ),
  });
}

/** Judges the definition that the server has just given, by the reviews as they are now. */
async function admit(call: McpCall, definition: JsonObject | undefined) {
  const { tool, pinned } = call;
  const denial = (message: Phrase) =>
    new NotAllowed({
      reason: 'permission',
      message: phrase(`${en(message)}, ${en(republish)}`, `${de(message)}. ${de(republish)}`),
    });
  const saved = await requireServer(call);
  if (!definition)
    throw denial(
      phrase(
        `The server no longer offers ${tool.name}. Resume when it does`,
        `Der Server bietet ${tool.name} nicht mehr an. Setzen Sie den Lauf fort, sobald er es wieder tut`,
      ),
    );
  const name = tool.name.slice(pinned.server.length + 1);
  const fingerprint = fingerprintOf(pinned.url, definition);
  if (!saved.offered.some((offered) => offered.fingerprint === fingerprint))
    await noteChange(call, definition);

  const review = reviewOf(saved.definition, { name, fingerprint });
  const mark = tool.readOnly
    ? phrase(' and marked it read-only', ' und als nur lesend gekennzeichnet')
    : phrase('', '');
  if (!review && fingerprint !== pinned.fingerprint) {
    throw denial(
      phrase(
        `The server has changed the definition of ${tool.name}. Resume when an admin has reviewed it${en(mark)}`,
        `Der Server hat die Definition von ${tool.name} geändert. Setzen Sie den Lauf fort, sobald ein Admin sie geprüft${de(mark)} hat`,
      ),
    );
  }
  if (tool.readOnly && !review?.readOnly)
    throw denial(
      phrase(
        `${tool.name} is no longer marked read-only. Resume when it is`,
        `${tool.name} ist nicht mehr als nur lesend gekennzeichnet. Setzen Sie den Lauf fort, sobald es das wieder ist`,
      ),
    );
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
