import type { Installation, InstallationRequest } from '../../schemas/definitions/publishing.ts';
import { fieldsOfTrigger } from '../../schemas/definitions/triggers.ts';
import type { Page, PageQuery } from '../../schemas/paging.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import {
  findInstallation,
  listInstallations,
  removeInstallation,
  saveInstallation,
  type InstallationRecord,
} from '../../store/definitions/installations.ts';
import { findVersion, loadPlan } from '../../store/definitions/plans.ts';
import { findMember } from '../../store/workspaces/members.ts';
import { invalid, notFound, Refusal } from '../errors.ts';
import { ownerOf } from '../workspaces/access.ts';
import { usableWorkflow } from './workflows.ts';

async function viewOf({
  workflow,
  version,
  paused,
  viewers,
  plan,
}: InstallationRecord): Promise<Installation> {
  return {
    workflow,
    version,
    paused,
    viewers,
    fields: fieldsOfTrigger((await loadPlan(plan)).workflow.trigger),
  };
}

async function idsOfViewers(workspace: string, names: string[]): Promise<string[]> {
  const members = await Promise.all(names.map((name) => findMember(workspace, name)));
  const problems = names.flatMap((name, index) =>
    members[index]
      ? []
      : [{ path: `viewers[${index}]`, message: `"${name}" is no member of this workspace` }],
  );
  if (problems.length) throw invalid(problems);
  return members.flatMap((member) => member?.id ?? []);
}

export async function install(
  member: Member,
  key: string,
  request: InstallationRequest,
): Promise<Installation> {
  const workflow = await usableWorkflow(member, key);
  if (!workflow.published) throw new Refusal('conflict', `"${key}" has no version yet. Publish it first.`);
  const version = request.version ?? workflow.published.version;
  const plan = await findVersion(workflow._id, version);
  if (!plan) {
    throw invalid([
      { path: 'version', message: `does not exist; the newest is ${workflow.published.version}` },
    ]);
  }
  const before = await findInstallation(workflow._id, member.id);
  const installation: InstallationRecord = {
    ...ownerOf(member),
    workflowId: workflow._id,
    workflow: key,
    version,
    plan: plan._id,
    paused: request.paused ?? before?.paused ?? false,
    viewers: request.viewers
      ? await idsOfViewers(member.workspace, request.viewers)
      : (before?.viewers ?? []),
  };
  await saveInstallation(installation);
  return viewOf(installation);
}

export async function getInstallation(member: Member, key: string): Promise<Installation> {
  const installation = await findInstallation((await usableWorkflow(member, key))._id, member.id);
  if (!installation) throw notFound(`installation of "${key}"`);
  return viewOf(installation);
}

export async function getInstallations(member: Member, query: PageQuery): Promise<Page<Installation>> {
  const { items, next } = await listInstallations(member.id, query);
  return { items: await Promise.all(items.map(viewOf)), next };
}

export async function uninstall(member: Member, key: string): Promise<void> {
  await removeInstallation((await usableWorkflow(member, key))._id, member.id);
}
