import { rootWorkflowOf } from '../../engine/run-state.ts';
import type { Page, PageQuery } from '../../schemas/paging.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { Interruption } from '../../schemas/runs/waits.ts';
import type { AcceptRequest, HandedWorkflow, Handover } from '../../schemas/workspaces/handovers.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { pageFrom } from '../../store/database.ts';
import {
  changeInstallation,
  findInstallationOf,
  findInstallationsOwnedBy,
  type InstallationRecord,
} from '../../store/definitions/installations.ts';
import { loadPlan } from '../../store/definitions/plans.ts';
import { findWorkflow } from '../../store/definitions/workflows.ts';
import { findDepartures } from '../../store/handovers/departures.ts';
import {
  findHandover,
  findHandoversToAccept,
  isAccepted,
  noteAccepted,
  type HandoverRecord,
} from '../../store/handovers/handovers.ts';
import { groupHandedRuns, type HandedRuns } from '../../store/handovers/runs.ts';
import type { RunRecord } from '../../store/runs/runs.ts';
import { findRoot } from '../../store/runs/tree.ts';
import { invalid, notFound } from '../errors.ts';
import { completeConnections, missingConnections } from '../installations/connections.ts';
import type { CommonServices } from '../services.ts';
import { mayUse, ownerOf } from '../workspaces/access.ts';
import { audited } from '../workspaces/audit.ts';
import { viewOfFormerMember } from './belongings.ts';
import { transferKnowledge } from './knowledge.ts';
import { resumeWhere } from './runs.ts';

// An admin can hand work to a member, but cannot make it use that member's accounts. Only they can, by accepting it.

/** Is asked before each use of a connection by a run. Undefined if there is nothing to accept. */
export async function awaitedAcceptance(run: RunRecord, root: RunRecord): Promise<Interruption | undefined> {
  const workflow = rootWorkflowOf(root);
  const installation = root.installation ? await findInstallationOf(run.owner, workflow) : null;
  for (const id of new Set([run.handover?.id, installation?.awaitsHandover])) {
    if (!id || (await isAccepted(id, workflow))) continue;
    const message = phrase(
      `"${workflow}" was handed over, and its new owner has not accepted it yet. They can in their inbox, or with "stellwerk handovers --accept".`,
      `„${workflow}“ wurde übergeben, und die Übergabe ist noch nicht angenommen. Wer sie erhalten hat, kann das im Eingang tun.`,
    );
    return { reason: 'handover', message };
  }
  return undefined;
}

/**
 * The installations that this run's events are confined to, or undefined if they reach all that its owner's do. Until
 * the successor accepts, a workflow that someone else has built must not steer the successor's other runs.
 */
export async function confinementOfEvents(run: RunRecord): Promise<string[] | undefined> {
  const handover = run.handover && (await findHandover(run.handover.id));
  if (!handover) return undefined;
  const isAgreed = handover.accepted.includes(rootWorkflowOf((await findRoot(run)) ?? run));
  return isAgreed ? undefined : handover.workflows;
}

/** What was handed to the member, and is not all accepted yet. */
export async function getHandovers(member: Member, query: PageQuery): Promise<Page<Handover>> {
  const { items, next } = await pageFrom(await findHandoversToAccept(member.id), query, ({ _id }) => _id);
  return { items: await Promise.all(items.map((handover) => viewOf(member, handover))), next };
}

export async function acceptHandover(
  services: CommonServices,
  member: Member,
  id: string,
  request: AcceptRequest,
): Promise<Handover> {
  const handover = await findHandover(id);
  if (handover?.owner !== member.id) throw notFound(phrase(`handover "${id}"`, `Die Übergabe „${id}“`));
  const { workflows = handover.workflows } = request;
  const problems = workflows.flatMap((key, index) =>
    handover.workflows.includes(key)
      ? []
      : {
          path: `workflows[${index}]`,
          message: phrase('is not part of this handover', 'gehört nicht zu dieser Übergabe'),
        },
  );
  if (problems.length > 0) throw invalid(problems);
  const details = { from: handover.from, workflows };
  await audited(member, { action: 'handover.accepted', subject: id, details }, () =>
    noteAccepted(id, workflows),
  );
  const accepted = { ...handover, accepted: [...handover.accepted, ...workflows] };
  await releaseAccepted(services, accepted);
  return viewOf(member, accepted);
}

/** Lets the installations and the runs go on that have waited for the successor. It is safe to do twice. */
export async function releaseAccepted(services: CommonServices, handover: HandoverRecord): Promise<void> {
  const { _id: id, owner, accepted } = handover;
  if (accepted.length === 0) return;
  await transferKnowledge(handover);
  for (const { _id, awaitsHandover, workflow } of await findInstallationsOwnedBy(owner)) {
    if (awaitsHandover !== id || !accepted.includes(workflow)) continue;
    await changeInstallation(_id, async (before) => {
      if (!before)
        throw notFound(phrase(`installation of "${workflow}"`, `Die Installation von „${workflow}“`));
      const connections = await completeConnections(before, await loadPlan(before.plan), before.connections);
      return { ...before, connections, awaitsHandover: null };
    });
  }
  // A handed-over run may also have stopped for a connection of the leaver's.
  await resumeWhere(services, owner, ({ reason, isOfFormerOwner, installation }) => {
    const mayBeOver = reason === 'handover' || (reason === 'reconnect' && isOfFormerOwner);
    return mayBeOver && (installation === undefined || accepted.includes(installation));
  });
}

async function viewOf(member: Member, handover: HandoverRecord): Promise<Handover> {
  const { _id: id, workspace, from, createdAt } = handover;
  const [[departure], groups, installations] = await Promise.all([
    findDepartures(workspace, [from]),
    groupHandedRuns(id),
    findInstallationsOwnedBy(member.id),
  ]);
  const workflows = handover.workflows.toSorted().map(async (key) => ({
    ...(await describeWorkflow(
      member,
      key,
      groups.find(({ workflow }) => workflow === key),
      installations,
    )),
    accepted: handover.accepted.includes(key),
    ...(handover.ended?.includes(key) && { triggerEnded: true as const }),
  }));
  return {
    id,
    from: departure
      ? viewOfFormerMember(departure)
      : { id: from, name: from, leftAt: createdAt.toISOString() },
    createdAt: createdAt.toISOString(),
    workflows: await Promise.all(workflows),
  };
}

async function describeWorkflow(
  member: Member,
  key: string,
  runs: HandedRuns | undefined,
  installations: InstallationRecord[],
): Promise<Omit<HandedWorkflow, 'accepted'>> {
  const [record, installation] = await Promise.all([
    findWorkflow(member.workspace, key),
    findInstallationOf(member.id, key),
  ]);
  const installed = installations.filter(({ workflow }) => workflow === key).map(({ plan }) => plan);
  const plans = await Promise.all([...new Set([...installed, ...(runs?.plans ?? [])])].map(loadPlan));
  const [holder, named] = [ownerOf(member), installation?.connections];
  const chosen = await Promise.all(plans.map((plan) => completeConnections(holder, plan, named)));
  const missing = await Promise.all(plans.map((plan) => missingConnections(holder, plan, named)));
  const isUsable = record !== null && mayUse(member, record);
  return {
    key,
    name: plans[0]?.workflow.name ?? (isUsable ? record.name : key),
    runs: runs?.count ?? 0,
    paused: installation?.paused,
    ...(installation && !isUsable && { needsSharing: true }),
    connections: Object.fromEntries(chosen.flatMap((each) => Object.entries(each))),
    missingConnections: [...new Set(missing.flat())],
  };
}
