import { withoutFixed } from '../../compiler/json-schema/parameters.ts';
import { keysOfDestination } from '../../compiler/origins/destinations.ts';
import type { ActiveStep } from '../../domain/runs/active-step.ts';
import type { ToolUse } from '../../schemas/definitions/steps.ts';
import { anyParameter, type ToolContract } from '../../schemas/definitions/tools.ts';
import { findConversation } from '../../store/chat/conversations.ts';
import { findWaitByKey } from '../../store/runs/waits.ts';
import { findWrite } from '../../store/runs/writes.ts';
import type { FunctionCall, ModelFunction } from '../agents/task.ts';
import { toolFunction } from '../agents/tool-use.ts';
import type { CallTool } from '../tool-slots.ts';
import { unsettledWrite } from './history.ts';

function mayBeSteered(tool: ToolContract, { fixed }: ToolUse, { args, seen }: FunctionCall): boolean {
  const chosen = Object.keys(withoutFixed(args, fixed));
  const isChosen = (destination: string) =>
    destination === anyParameter
      ? chosen.length > 0
      : chosen.includes(keysOfDestination(tool, destination)[0] ?? '');
  return seen.length > 0 && tool.destinations.some(isChosen);
}

/** Switching it off counts at once, but not for a write that it has let begin. */
async function isAuto({ plan, run }: ActiveStep, call: string): Promise<boolean> {
  if (!plan.chat?.auto || (await findWaitByKey(`${call}/approval`))) return false;
  return (
    (await findConversation(run.chat?.conversation ?? ''))?.auto === true || (await findWrite(call)) !== null
  );
}

/** A chat is never published, so what publishing would refuse is asked about here. */
async function approvalOf(step: ActiveStep, use: ToolUse, call: FunctionCall): Promise<ToolUse['approval']> {
  const tool = step.tool(use.tool);
  if (tool.readOnly || use.approval) return use.approval;
  if (call.seen.includes(unsettledWrite)) return true;
  if (use.allowExternal !== true && mayBeSteered(tool, use, call)) return true;
  return use.approval ?? !(await isAuto(step, call.key));
}

export function chatToolFunction(callTool: CallTool, step: ActiveStep, use: ToolUse): ModelFunction {
  return {
    tool: toolFunction(callTool, step, use).tool,
    answer: async (call) =>
      toolFunction(callTool, step, { ...use, approval: await approvalOf(step, use, call) }).answer(call),
  };
}
