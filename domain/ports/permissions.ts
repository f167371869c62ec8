import type { Permissions } from '../../engine/ports.ts';
import { findNewestVersion, loadPlan } from '../../store/definitions/plans.ts';
import { findWorkflow } from '../../store/definitions/workflows.ts';
import { findRoot } from '../../store/runs/tree.ts';
import { findMember } from '../../store/workspaces/members.ts';
import { awaitedAcceptance } from '../handovers/acceptance.ts';
import { findLeavers } from '../handovers/leavers.ts';
import { isOpenTo, mayUse } from '../workspaces/access.ts';
import { rosterOf } from '../workspaces/colleagues.ts';

export const livePermissions: Permissions = {
  findMemberId: async (workspace, name) => (await findMember(workspace, name))?.id,
  rosterOf,
  findLeavers,
  awaitedAcceptance: async (run) => awaitedAcceptance(run, (await findRoot(run)) ?? run),

  async mayStart({ workspace, owner }, { pin, plan }) {
    const member = await findMember(workspace, owner);
    if (!member) return false;
    const current = await findWorkflow(workspace, plan.workflow.key);
    if (current?._id === pin.workflowId) return mayUse(member, current);
    // A deleted workflow lives on in the version that was pinned, with the access that it had last.
    const newest = await findNewestVersion(pin.workflowId);
    return isOpenTo(member, (await loadPlan(newest?._id ?? pin.plan)).workflow);
  },
};
