import { activityInfo } from '@temporalio/activity';
import { Places } from '../capacity/places.ts';
import type { Proposal } from '../domain/calls/approvals.ts';
import { callTool } from '../domain/calls/call-tool.ts';
import { Paused, type ActiveStep } from '../domain/runs/active-step.ts';
import type { WorkerServices } from '../domain/services.ts';

/** `inAll` is well below the worker's slots for workflow tasks. */
const localCalls = { perHolder: 32, inAll: 96 };
const longestLocalTimeoutSeconds = 30;

export type CallTool = (step: ActiveStep, proposal: Proposal) => ReturnType<typeof callTool>;

/**
 * A local activity holds a workflow-task slot, so slow ones would starve quick runs. A call that may be
 * slow, or whose tool has its share of the slots, is handed back to be run as a regular activity.
 */
export function withinSlots(services: WorkerServices): CallTool {
  const places = new Places(localCalls);
  return async (step, proposal) => {
    if (!activityInfo().isLocal) return callTool(services, step, proposal);
    const { name, timeoutSeconds } = proposal.tool;
    const leave =
      timeoutSeconds <= longestLocalTimeoutSeconds && places.take(`${step.run.workspace}/${name}`);
    if (!leave) throw new Paused({ type: 'slow' });
    try {
      return await callTool(services, step, proposal);
    } finally {
      leave();
    }
  };
}
