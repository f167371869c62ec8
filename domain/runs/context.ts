import { setTimeout as sleep } from 'node:timers/promises';
import { declaredFieldsOf } from '../../engine/declared-fields.ts';
import { labelsOfFields, unlessEmpty } from '../../engine/waits/labels.ts';
import type { RunContext } from '../../schemas/runs/run.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { findSourceOf, loadPlanIfReadable } from '../../store/definitions/plans.ts';
import { findWorkflow } from '../../store/definitions/workflows.ts';
import { mayOperateRun } from '../../store/runs/scope.ts';
import { loadWorkspace } from '../../store/workspaces/workspaces.ts';
import type { ApiServices } from '../services.ts';
import { readDefinition } from '../sources/reading.ts';
import { mayReadVersions, operates } from '../workspaces/access.ts';
import { runScopeAt } from '../workspaces/run-access.ts';
import { visibleRun } from './views.ts';

const temporalPatienceMs = 1000;

export async function getRunContext(services: ApiServices, member: Member, id: string): Promise<RunContext> {
  const run = await visibleRun(member, id);
  const [plan, workflow, workspace] = await Promise.all([
    findSourceOf(run.plan),
    findWorkflow(run.workspace, run.workflow),
    loadWorkspace(run.workspace),
  ]);
  // After a deletion, the key may name someone else's workflow.
  const mayRead = plan && workflow?._id === plan.workflowId && mayReadVersions(member, workflow);
  return {
    mayOperate: mayOperateRun(await runScopeAt(member, run), run),
    labels: await labelsIn(run.plan),
    // An undo run does not go through the steps of its workflow.
    definition:
      mayRead && !run.undoes ? await readDefinition(run.workspace, plan.key, plan.source) : undefined,
    temporalUrl: operates(member, workspace) ? await temporalUrlOf(services, run._id) : undefined,
  };
}

async function labelsIn(plan: string): Promise<RunContext['labels']> {
  const workflow = (await loadPlanIfReadable(plan))?.workflow;
  return workflow && unlessEmpty(labelsOfFields(workflow, declaredFieldsOf(workflow).flatMap(Object.keys)));
}

/**
 * Leads to the tab Event History, the only one that names every step. A tab's address needs the id of an execution.
 * While Temporal has none or does not answer, the link leads to the workflow, which opens on the tab Timeline.
 */
async function temporalUrlOf(
  { temporalUi, executions }: ApiServices,
  run: string,
): Promise<string | undefined> {
  if (!temporalUi) return undefined;
  const execution = await Promise.race([
    executions.describe(run).catch(() => undefined),
    sleep(temporalPatienceMs, undefined),
  ]);
  const workflowUrl = `${temporalUi}/workflows/${run}`;
  return execution ? `${workflowUrl}/${execution.id}/history` : workflowUrl;
}
