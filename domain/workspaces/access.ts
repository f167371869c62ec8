import type { Workflow } from '../../schemas/definitions/workflow.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import type { Owned } from '../../store/database.ts';
import type { WorkflowRecord } from '../../store/definitions/workflows.ts';
import type { RunRecord } from '../../store/runs/runs.ts';
import { Refusal } from '../errors.ts';

/** How a member is named in definitions, signals and `approval.by`. */
export function handleOf(member: Member): string {
  return member.email ?? member.id;
}

export function namesOf(member: Member): string[] {
  return [member.id, handleOf(member)];
}

export function ownerOf(member: Member): Owned {
  return { workspace: member.workspace, owner: member.id };
}

function builds(member: Member): boolean {
  return member.role !== 'user';
}

export function requireBuilder(member: Member): void {
  if (!builds(member))
    throw new Refusal('forbidden', 'Your role uses workflows and cannot build. Ask an admin.');
}

export function requireAdmin(member: Member): void {
  if (member.role !== 'admin') throw new Refusal('forbidden', 'Only an admin can do this.');
}

/** Access is that of the newest published version, so that editing a draft opens nothing. */
export function mayUse(member: Member, { owner, published }: WorkflowRecord): boolean {
  return owner === member.id || (published !== null && isOpenTo(member, published));
}

export function isOpenTo(
  member: Member,
  { access, sharedWith }: Pick<Workflow, 'access' | 'sharedWith'>,
): boolean {
  return access !== 'private' || namesOf(member).some((name) => sharedWith.includes(name));
}

export function mayEdit(member: Member, workflow: WorkflowRecord): boolean {
  return workflow.owner === member.id ? builds(member) : member.role === 'admin' && mayUse(member, workflow);
}

export function mayReadVersions(member: Member, workflow: WorkflowRecord): boolean {
  return mayEdit(member, workflow) || workflow.published?.access === 'public';
}

export function maySeeRun(member: Member, run: RunRecord): boolean {
  return run.owner === member.id || run.viewers.includes(member.id);
}

export function requireRunOwner(member: Member, run: RunRecord): void {
  if (run.owner !== member.id) throw new Refusal('forbidden', "Only the run's owner can do this.");
}
