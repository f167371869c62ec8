import type { Callee, Callees, PinnedWorkflow, Plan } from '../../schemas/definitions/plan.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { findVersion, loadPlan } from '../../store/definitions/plans.ts';
import { findWorkflow } from '../../store/definitions/workflows.ts';
import { mayUse } from '../workspaces/access.ts';

function loadPins(first: [string, PinnedWorkflow][]): Promise<Callees> {
  const loaded = new Map<string, Omit<Callee, 'pin'>>();
  const resolve = async (pins: [string, PinnedWorkflow][]): Promise<Callees> => {
    const callees = new Map<string, Callee>();
    for (const [key, pin] of pins) {
      let parts = loaded.get(pin.plan);
      if (!parts) {
        const plan = await loadPlan(pin.plan);
        parts = { plan, callees: await resolve(Object.entries(plan.workflows ?? {})) };
        loaded.set(pin.plan, parts);
      }
      callees.set(key, { pin, ...parts });
    }
    return callees;
  };
  return resolve(first);
}

/** The workflows that a plan pins, with all that they pin in turn. */
export function pinnedCallees({ workflows = {} }: Plan): Promise<Callees> {
  return loadPins(Object.entries(workflows));
}

/** The newest version of each of these workflows that the member may use, with all that it pins in turn. */
export async function findCallees(member: Member, keys: string[]): Promise<Callees> {
  const pins: [string, PinnedWorkflow][] = [];
  for (const key of new Set(keys)) {
    const pin = await newestPin(member, key);
    if (pin) pins.push([key, pin]);
  }
  return loadPins(pins);
}

async function newestPin(member: Member, key: string): Promise<PinnedWorkflow | undefined> {
  const workflow = await findWorkflow(member.workspace, key);
  if (!workflow?.published || !mayUse(member, workflow)) return undefined;
  const { version } = workflow.published;
  const plan = await findVersion(workflow._id, version);
  return plan
    ? { workflowId: workflow._id, version, plan: plan._id, isLent: workflow.owner === member.id }
    : undefined;
}
