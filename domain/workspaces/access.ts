import type { Workflow } from '../../schemas/definitions/workflow.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { Share, TableSettings } from '../../schemas/records/tables.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import type { Owned } from '../../store/database.ts';
import type { WorkflowRecord } from '../../store/definitions/workflows.ts';
import type { RunRecord } from '../../store/runs/runs.ts';
import { Refusal } from '../errors.ts';

// Who may do and see what. No other module looks at a role. For runs, see run-access.ts.
// For approvals and questions, see runs/wait-access.ts.

/** How a member is named in definitions and `approval.by`. */
export function handleOf(member: Member): string {
  return member.email ?? member.id;
}

export function namesOf(member: Member): string[] {
  return [member.id, member.email, member.formerEmail].filter((name) => name !== undefined);
}

export function isPerson({ email }: Pick<Member, 'email'>): boolean {
  return email !== undefined;
}

export function ownerOf(member: Member): Owned {
  return { workspace: member.workspace, owner: member.id };
}

function builds(member: Pick<Member, 'role'>): boolean {
  return member.role !== 'user';
}

export function requireBuilder(member: Member): void {
  if (!builds(member))
    throw new Refusal(
      'forbidden',
      phrase(
        'Your role uses workflows and cannot build. Ask an admin.',
        'Mit Ihrer Rolle können Sie Workflows nutzen, aber nicht bauen. Wenden Sie sich an einen Admin.',
      ),
    );
}

export function isAdmin({ role }: Member): boolean {
  return role === 'admin';
}

export function requireAdmin(member: Member): void {
  if (member.role !== 'admin')
    throw new Refusal('forbidden', phrase('Only an admin can do this.', 'Das kann nur ein Admin.'));
}

/** Temporal shows the runs of all workspaces, so it is for those who run the server. */
export function operates(member: Member, { first }: { first?: true }): boolean {
  return member.role === 'admin' && first === true;
}

export function mayInvite(member: Member): boolean {
  return member.role === 'admin';
}

/** Whose keys, limit and usage a member sees: their own, or for an admin everyone's. */
export function overseenBy(member: Member): Owned | { workspace: string } {
  return member.role === 'admin' ? { workspace: member.workspace } : ownerOf(member);
}

export function oversees(member: Member, other: string): boolean {
  return member.role === 'admin' || member.id === other;
}

export function maySeeKey(member: Member, key: Owned): boolean {
  return oversees(member, key.owner);
}

/** With a person's key, an admin could read their runs and approve in their name. */
export function requireKeyIssuer(member: Member, holder: Member): void {
  if (holder.id === member.id) return;
  requireAdmin(member);
  if (isPerson(holder))
    throw new Refusal(
      'forbidden',
      phrase(
        'People make their own keys. Not even an admin can.',
        'Jede Person legt ihre Schlüssel selbst an. Auch ein Admin kann das nicht für sie tun.',
      ),
    );
}

/** Everyone may leave. */
export function requireRemover(member: Member, removed: Pick<Member, 'id'>): void {
  if (removed.id !== member.id) requireAdmin(member);
}

/** Access is that of the newest published version, so that editing a draft opens nothing. */
export function mayUse(member: Member, { owner, published }: Omit<WorkflowRecord, 'draft'>): boolean {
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

type Shared = Owned & { access: string };

/** A skill or a document. The role user sees neither the library nor open documents. */
export function maySeeSource(member: Pick<Member, 'id' | 'role'>, { owner, access }: Shared): boolean {
  return owner === member.id || (access !== 'private' && builds(member));
}

export function mayEditSource(member: Member, source: Shared): boolean {
  return source.owner === member.id || (member.role === 'admin' && maySeeSource(member, source));
}

export function requireSourceEditor(member: Member, source: Shared): void {
  if (!mayEditSource(member, source))
    throw new Refusal(
      'forbidden',
      phrase(
        'Only its author or an admin can change this.',
        'Das kann nur ändern, wer es angelegt hat, oder ein Admin.',
      ),
    );
}

export function mayEditKnowledge(member: Member): boolean {
  return member.role === 'admin';
}

/** Builders have every table, since their workflows could read and write it anyway. */
export function tableRightOf(member: Member, sharedWith: Share[]): TableSettings['may'] | undefined {
  return builds(member) ? 'manage' : sharedWith.find((share) => share.member === member.id)?.may;
}

type AgentAccess = Owned & { access: string };

export function mayUseAgent(member: Member, { owner, access }: AgentAccess): boolean {
  return owner === member.id || access === 'workspace';
}

export function mayEditAgent(member: Member, agent: AgentAccess): boolean {
  return agent.owner === member.id ? builds(member) : member.role === 'admin' && mayUseAgent(member, agent);
}

export function maySeeConversation(member: Member, { owner }: Owned): boolean {
  return owner === member.id;
}

export function maySeeRehearsal(member: Member, { owner }: Owned): boolean {
  return owner === member.id;
}

export function requireRunOwner(member: Member, run: RunRecord): void {
  if (run.owner !== member.id)
    throw new Refusal(
      'forbidden',
      phrase("Only the run's owner can do this.", 'Das kann nur die Person, der dieser Lauf gehört.'),
    );
}
