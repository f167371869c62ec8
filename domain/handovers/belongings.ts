import type { Page, PageQuery } from '../../schemas/paging.ts';
import { phrase } from '../../schemas/phrase.ts';
import {
  hasAnythingToHandOver,
  type Belongings,
  type FormerMember,
} from '../../schemas/workspaces/handovers.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { findServicesConnectedBy } from '../../store/connections/connections.ts';
import { pageFrom, type Owned } from '../../store/database.ts';
import { findInstallationsOwnedBy, type InstallationRecord } from '../../store/definitions/installations.ts';
import { loadPlan } from '../../store/definitions/plans.ts';
import { findWorkflow, findWorkflowsOf } from '../../store/definitions/workflows.ts';
import { findDepartures, type DepartureRecord } from '../../store/handovers/departures.ts';
import { countUnfinishedRoots, countWaitingFor } from '../../store/handovers/runs.ts';
import { findListedMember } from '../../store/workspaces/members.ts';
import { loadWorkspace } from '../../store/workspaces/workspaces.ts';
import { notFound } from '../errors.ts';
import { requireAdmin, requireRemover } from '../workspaces/access.ts';

/** Those who are gone, and have not joined again. Newest first. */
async function formerMembersOf(workspace: string, names?: string[]): Promise<DepartureRecord[]> {
  const [{ members }, departures] = await Promise.all([
    loadWorkspace(workspace),
    findDepartures(workspace, names),
  ]);
  return departures.filter(({ _id }) => !members.some(({ id }) => id === _id));
}

export async function findFormerMember(
  workspace: string,
  idOrEmail: string,
): Promise<DepartureRecord | undefined> {
  return (await formerMembersOf(workspace, [idOrEmail.trim().toLowerCase()]))[0];
}

export function viewOfFormerMember({ _id: id, name, email, leftAt }: DepartureRecord): FormerMember {
  return { id, name, email, leftAt: leftAt.toISOString() };
}

/** The former members who have left something that can be handed over. */
export async function getFormerMembers(admin: Member, query: PageQuery): Promise<Page<FormerMember>> {
  requireAdmin(admin);
  const { workspace } = admin;
  const found: FormerMember[] = [];
  for (const former of await formerMembersOf(workspace)) {
    const belongings = await belongingsOf({ workspace, owner: former._id });
    if (hasAnythingToHandOver(belongings)) found.push(viewOfFormerMember(former));
  }
  return pageFrom(found, query, ({ id }) => id);
}

/** What would stop without a member, or has stopped. It is for whoever may remove them, and has no value of a run. */
export async function getBelongings(actor: Member, idOrEmail: string): Promise<Belongings> {
  const { workspace } = actor;
  const member = await findListedMember(workspace, idOrEmail);
  const owner = member?.id ?? (await findFormerMember(workspace, idOrEmail))?._id;
  if (owner === undefined) throw notFound(phrase(`member "${idOrEmail}"`, `Das Mitglied „${idOrEmail}“`));
  requireRemover(actor, { id: owner });
  return belongingsOf({ workspace, owner });
}

async function belongingsOf(holder: Owned): Promise<Belongings> {
  const [workflows, installations, runs, waiting, connections] = await Promise.all([
    findWorkflowsOf(holder),
    findInstallationsOwnedBy(holder.owner),
    countUnfinishedRoots(holder.owner),
    countWaitingFor(holder.owner),
    findServicesConnectedBy(holder),
  ]);
  return {
    workflows: workflows.map(({ key, name, published }) => ({ key, name: published?.name ?? name })),
    installations: await Promise.all(installations.filter(({ alias }) => !alias).map(describeInstallation)),
    runs,
    waiting,
    connections,
  };
}

async function describeInstallation({ workspace, owner, workflow: key, plan, paused }: InstallationRecord) {
  const [{ workflow }, record] = await Promise.all([loadPlan(plan), findWorkflow(workspace, key)]);
  const isOthersPrivate = record?.owner !== owner && record?.published?.access === 'private';
  return {
    key,
    name: workflow.name ?? key,
    trigger: workflow.trigger.type,
    paused,
    ...(isOthersPrivate && { needsSharing: true as const }),
  };
}
