import type { RunContext } from '../../schemas/runs/run.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { findSourceOf } from '../../store/definitions/plans.ts';
import { findWorkflow } from '../../store/definitions/workflows.ts';
import { loadWorkspace } from '../../store/workspaces/workspaces.ts';
import { readDefinition } from '../definitions/sources.ts';
import type { ApiServices } from '../services.ts';
import { mayReadVersions, operates } from '../workspaces/access.ts';
import { visibleRun } from './views.ts';

export async function getRunContext(
  { temporalUi }: ApiServices,
  member: Member,
  id: string,
): Promise<RunContext> {
  const run = await visibleRun(member, id);
  const [plan, workflow, workspace] = await Promise.all([
    findSourceOf(run.plan),
    findWorkflow(run.workspace, run.workflow),
    loadWorkspace(run.workspace),
  ]);
  // After a deletion, the key may name someone else's workflow.
  const mayRead = plan && workflow?._id === plan.workflowId && mayReadVersions(member, workflow);
  return {
    definition: mayRead ? await readDefinition(run.workspace, plan.key, plan.source) : undefined,
    temporalUrl: temporalUi && operates(member, workspace) ? `${temporalUi}/workflows/${run._id}` : undefined,
  };
}
