import { withoutFixed } from '../../compiler/json-schema/parameters.ts';
import { hasUndeclaredDestinations, keysOfDestination } from '../../compiler/origins/destinations.ts';
import type { Proposal } from '../../domain/calls/approvals.ts';
import { isInDoubt } from '../../domain/calls/attempts.ts';
import { isAutoModeOn } from '../../domain/chat/auto-mode.ts';
import type { ActiveStep } from '../../domain/runs/active-step.ts';
import type { ToolUse } from '../../schemas/definitions/steps.ts';
import { anyParameter, type ToolContract } from '../../schemas/definitions/tools.ts';
import { findWaitByKey } from '../../store/runs/waits.ts';
import { findWrite } from '../../store/runs/writes.ts';
import type { FunctionCall, ModelFunction } from '../agents/task.ts';
import { toolFunction } from '../agents/tool-use.ts';
import type { CallTool } from '../tool-slots.ts';
import { unsettledWrite } from './history.ts';

type Permission = Pick<Proposal, 'approval' | 'byAutoMode'>;

function mayBeSteered(tool: ToolContract, { fixed }: ToolUse, { args, seen }: FunctionCall): boolean {
  const chosen = Object.keys(withoutFixed(args, fixed));
  const isChosen = (destination: string) =>
    destination === anyParameter
      ? chosen.length > 0
      : chosen.includes(keysOfDestination(tool, destination)[0] ?? '');
  const destinations = hasUndeclaredDestinations(tool) ? [anyParameter] : tool.destinations;
  return seen.length > 0 && destinations.some(isChosen);
}

/**
 * Switching auto mode off counts at once, also for a write that is waiting to be tried again. Only a write
 * that has its answer or is in doubt goes on, so that its end is recorded. It is not sent again unasked.
 */
async function goesByAutoMode({ plan, run }: ActiveStep, call: string): Promise<boolean> {
  if (!plan.chat?.auto || (await findWaitByKey(`${call}/approval`))) return false;
  if (await isAutoModeOn(run)) return true;
  const write = await findWrite(call);
  return !!write && (isInDoubt(write) || write.end?.state !== 'refused' || write.end.final);
}

/** A chat is never published, so what publishing would refuse is asked about here. */
async function permissionOf(step: ActiveStep, use: ToolUse, call: FunctionCall): Promise<Permission> {
  const tool = step.tool(use.tool);
  if (tool.readOnly || use.approval) return { approval: use.approval };
  const isSuspect =
    call.seen.includes(unsettledWrite) || (use.allowExternal !== true && mayBeSteered(tool, use, call));
  if (isSuspect || use.approval === false) return { approval: isSuspect };
  const byAutoMode = await goesByAutoMode(step, call.key);
  return { approval: !byAutoMode, byAutoMode };
}

export function chatToolFunction(callTool: CallTool, step: ActiveStep, use: ToolUse): ModelFunction {
  return {
    tool: toolFunction(callTool, step, use).tool,
    async answer(call) {
      const permission = await permissionOf(step, use, call);
      const permitted: CallTool = (at, proposal) =>
        callTool(at, { ...proposal, byAutoMode: permission.byAutoMode });
      return toolFunction(permitted, step, { ...use, approval: permission.approval }).answer(call);
    },
  };
}
