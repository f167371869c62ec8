import { move, type MovePorts } from '../../engine/moving/move.ts';
import { obstacleIn, weighMove, type Target } from '../../engine/moving/verdict.ts';
import type { Page, PageQuery } from '../../schemas/paging.ts';
import { de, en, joinPhrases, phrase } from '../../schemas/phrase.ts';
import {
  describeMoveReason,
  type MovePreview,
  type MoveReason,
  type MoveRequest,
} from '../../schemas/runs/move.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { findInstallation } from '../../store/definitions/installations.ts';
import { findSourceOf, findVersion } from '../../store/definitions/plans.ts';
import { findWorkflow } from '../../store/definitions/workflows.ts';
import { newId } from '../../store/ids.ts';
import { listRunsOffVersion } from '../../store/runs/off-version.ts';
import type { RunRecord } from '../../store/runs/runs.ts';
import { compute } from '../computation/compute.ts';
import { Refusal } from '../errors.ts';
import type { ApiServices } from '../services.ts';
import { handleOf, mayUse } from '../workspaces/access.ts';
import { audited } from '../workspaces/audit.ts';
import { runScopeOf } from '../workspaces/run-access.ts';
import { operatedRun, portsOf } from './control.ts';

// Checks who may move a run, and to which version. engine/moving/ does the rest.

function movePortsOf(services: ApiServices): MovePorts {
  return {
    ...portsOf(services),
    chance: { newId },
    worker: { compute: ({ workspace }, name, args) => compute(workspace, name, ...args) },
  };
}

/** It goes by the workflow's id, since after a deletion the key may name another workflow. */
async function installedFor({ plan, owner }: RunRecord): Promise<Target | null> {
  const source = await findSourceOf(plan);
  return source && findInstallation(source.workflowId, owner);
}

async function targetFor(run: RunRecord, version: number): Promise<Target | MoveReason> {
  const installed = await installedFor(run);
  if (installed?.version === version) return installed;
  const reason = { type: 'not_installed', version, installed: installed?.version ?? null } as const;
  return obstacleIn(run, { plan: '', version }) ?? reason;
}

function refusalFor(reasons: MoveReason[], version: number): Refusal {
  const sentences = joinPhrases(reasons.map(describeMoveReason), ' ');
  return new Refusal(
    'conflict',
    phrase(
      `The run cannot move to version ${version}. ${en(sentences)}`,
      `Der Lauf kann nicht auf Version ${version} umziehen. ${de(sentences)}`,
    ),
  ).coded('cannot_move');
}

export async function moveRun(
  services: ApiServices,
  member: Member,
  id: string,
  { version, dryRun }: MoveRequest,
): Promise<void> {
  const run = await operatedRun(member, id);
  const target = await targetFor(run, version);
  if ('type' in target) throw refusalFor([target], version);
  const ports = movePortsOf(services);
  const requireNone = (reasons: MoveReason[]) => {
    if (reasons.length > 0) throw refusalFor(reasons, version);
  };
  if (dryRun) {
    requireNone((await weighMove(ports, run, target)).reasons);
    return;
  }
  const { workflow, number, owner, current } = run;
  const details = { workflow, number, owner, step: current.step, from: run.version, to: version };
  await audited(member, { action: 'run.moved', subject: id, details }, async () =>
    requireNone(await move(ports, run, target, handleOf(member))),
  );
}

/** Tells what would speak against the move even once the version is installed, if the member may use that version. */
async function previewOf(
  services: ApiServices,
  member: Member,
  run: RunRecord,
  to: number,
): Promise<MovePreview> {
  const found = await targetFor(run, to);
  const reasons: MoveReason[] = 'type' in found ? [found] : [];
  const target =
    'type' in found ? found.type === 'not_installed' && (await usableVersion(member, run, to)) : found;
  if (target) reasons.push(...(await weighMove(movePortsOf(services), run, target)).reasons);
  const { _id, number, title, owner, version: from } = run;
  return { run: _id, number, title, owner, from, to, reasons };
}

async function usableVersion(member: Member, run: RunRecord, version: number): Promise<Target | null> {
  const [source, workflow] = await Promise.all([
    findSourceOf(run.plan),
    findWorkflow(run.workspace, run.workflow),
  ]);
  if (!workflow || workflow._id !== source?.workflowId || !mayUse(member, workflow)) return null;
  const found = await findVersion(workflow._id, version);
  return found && { plan: found._id, version };
}

async function newestVersionOf(workspace: string, key: string): Promise<number> {
  return (await findWorkflow(workspace, key))?.published?.version ?? 0;
}

/** If its owner has installed no other version than the run's own, this tells of a newer one that they could install. */
export async function previewMove(services: ApiServices, member: Member, id: string): Promise<MovePreview> {
  const run = await operatedRun(member, id);
  const installed = (await installedFor(run))?.version ?? run.version;
  const isOther = installed !== null && installed !== run.version;
  return previewOf(
    services,
    member,
    run,
    isOther ? installed : await newestVersionOf(run.workspace, run.workflow),
  );
}

/** The open and failed runs that the member may act on and that are not on the workflow's newest version. */
export async function previewMoves(
  services: ApiServices,
  member: Member,
  key: string,
  query: PageQuery,
): Promise<Page<MovePreview>> {
  const newest = await newestVersionOf(member.workspace, key);
  const { items: runs, next } = await listRunsOffVersion(await runScopeOf(member), key, newest, query);
  const items: MovePreview[] = [];
  for (const run of runs) items.push(await previewOf(services, member, run, newest));
  return { items, next };
}
