import type { Plan } from '../../schemas/definitions/plan.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { findInstallation } from '../../store/definitions/installations.ts';
import { findVersion, loadPlan } from '../../store/definitions/plans.ts';
import type { WorkflowRecord } from '../../store/definitions/workflows.ts';

const chatTriggers = ['manual', 'form', 'schedule'];

export interface Startable {
  planId: string;
  plan: Plan;
  version: number;
  isInstalled: boolean;
}

/** The member's installed version, or else the one that was `shown` or the newest, if a chat can start it. It does not check access. */
export async function startableVersion(
  member: Member,
  { _id, published }: WorkflowRecord,
  shown?: number,
): Promise<Startable | undefined> {
  if (!published) return undefined;
  const installed = await findInstallation(_id, member.id);
  const version = installed?.version ?? shown ?? published.version;
  const planId = installed?.plan ?? (await findVersion(_id, version))?._id;
  if (planId === undefined) return undefined;
  const plan = await loadPlan(planId);
  return chatTriggers.includes(plan.workflow.trigger.type)
    ? { planId, plan, version, isInstalled: !!installed }
    : undefined;
}
