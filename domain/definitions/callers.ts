import { calledKeys } from '../../compiler/outline/children.ts';
import type { Callers } from '../../schemas/definitions/callers.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { findNewestVersion, findVersionsThatPin, loadPlanIfReadable } from '../../store/definitions/plans.ts';
import {
  findPublishedWorkflows,
  findWorkflowsThatMention,
  type WorkflowRecord,
} from '../../store/definitions/workflows.ts';
import { readDefinition } from '../sources/reading.ts';
import { mayUse } from '../workspaces/access.ts';
import { editableWorkflow } from './workflows.ts';

type CallingWorkflows = Pick<Callers, 'workflows' | 'hidden'>;

/** The other workflows whose draft or newest version calls this one. */
export async function findWorkflowsThatCall(member: Member, key: string): Promise<CallingWorkflows> {
  const { _id, workspace } = await editableWorkflow(member, key);
  const pinning = await findVersionsThatPin(workspace, _id);
  const callers = [];
  for (const other of await findWorkflowsThatMention(
    workspace,
    key,
    pinning.map(({ workflowId }) => workflowId),
  )) {
    const isPinned = pinning.some(
      ({ workflowId, version }) => workflowId === other._id && version === other.published?.version,
    );
    if (isPinned || calledKeys(await readDefinition(workspace, other.key, other.draft)).includes(key))
      callers.push(other);
  }
  return shownTo(member, callers);
}

/** The workflows whose newest version uses a tool of this service. */
export async function findWorkflowsThatUse(member: Member, service: string): Promise<CallingWorkflows> {
  const users = [];
  for (const workflow of await findPublishedWorkflows(member.workspace)) {
    const newest = await findNewestVersion(workflow._id);
    const plan = newest && (await loadPlanIfReadable(newest._id));
    const tools = Object.keys(plan?.tools ?? {});
    if (tools.some((tool) => tool.startsWith(`${service}.`))) users.push(workflow);
  }
  return shownTo(member, users);
}

function shownTo(member: Member, callers: Omit<WorkflowRecord, 'draft'>[]): CallingWorkflows {
  const workflows = callers
    .filter((other) => mayUse(member, other))
    .map((other) => ({ key: other.key, name: other.published?.name ?? other.name }));
  return { workflows, hidden: callers.length - workflows.length };
}
