import { withoutFixed } from '../../compiler/json-schema/parameters.ts';
import { hasUndeclaredDestinations, keysOfDestination } from '../../compiler/origins/destinations.ts';
import type { ActiveStep } from '../../engine/active-step.ts';
import type { FunctionCall, ModelFunction } from '../../engine/agents/task.ts';
import { toolFunction } from '../../engine/agents/tool-use.ts';
import { isInDoubt } from '../../engine/interlock/doubts.ts';
import type { Proposal } from '../../engine/waits/approvals.ts';
import type { ToolUse } from '../../schemas/definitions/steps.ts';
import { anyParameter, type ToolContract } from '../../schemas/definitions/tools.ts';
import { findWaitByKey } from '../../store/runs/waits.ts';
import { findWrite } from '../../store/runs/writes.ts';
import { isAutoModeOn } from '../chat/auto-mode.ts';
import { unsettledWrite } from './history.ts';

type Permission = Pick<Proposal, 'approval' | 'isUnattended'>;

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
  if (!(await goesByAutoMode(step, call.key))) return { approval: true };
  return { approval: false, isUnattended: () => isAutoModeOn(step.run) };
}

export function chatToolFunction(step: ActiveStep, use: ToolUse): ModelFunction {
  return {
    tool: toolFunction(step, use).tool,
    async answer(call) {
      const { approval, isUnattended } = await permissionOf(step, use, call);
      return toolFunction(step, { ...use, approval }, isUnattended).answer(call);
    },
  };
}
