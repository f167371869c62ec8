import type { ToolContract } from '../schemas/definitions/tools.ts';
import type { JsonObject } from '../schemas/json.ts';
import { ToolFault } from './faults.ts';
import { fileTools } from './files/tools.ts';
import { prepareHttpCall } from './http/tool.ts';
import { recordTools } from './records/tools.ts';
import type { PreparedCall, ToolContext } from './tool.ts';

const builtins = [...recordTools, ...fileTools];

export const builtinContracts: readonly ToolContract[] = builtins.map(({ contract }) => contract);

/** Throws a `ToolFault`, before anything is sent, if the call cannot be made. */
export async function prepareCall(
  tool: ToolContract,
  input: JsonObject,
  context: ToolContext,
): Promise<PreparedCall> {
  if (tool.endpoint.type === 'http') return prepareHttpCall(tool, tool.endpoint, input, context);
  const builtin = builtins.find(({ contract }) => contract.name === tool.name);
  if (!builtin) throw new ToolFault('refused', `this Stellwerk has no built-in tool "${tool.name}"`);
  return builtin.prepare(input, context);
}
