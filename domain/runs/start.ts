import { fingerprint } from '../../engine/fingerprint.ts';
import { stringifyJson } from '../../schemas/json.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import type { StartRequest } from '../../schemas/runs/requests.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { findInstallation } from '../../store/definitions/installations.ts';
import { insertDraftPlan, loadPlan } from '../../store/definitions/plans.ts';
import { findRunByIdempotencyKey } from '../../store/runs/runs.ts';
import { compileDraft, editableWorkflow, requireRevision, usableWorkflow } from '../definitions/workflows.ts';
import { invalid, Refusal } from '../errors.ts';
import { findOwnFile } from '../files.ts';
import type { ApiServices } from '../services.ts';
import { requireRoomForNewWork } from '../storage.ts';
import { ownerOf } from '../workspaces/access.ts';
import { acceptRun } from './accept.ts';
import { factsOfStartedRun } from './facts.ts';
import { readInput } from './input.ts';

export async function installedPlan(member: Member, key: string) {
  const installation = await findInstallation((await usableWorkflow(member, key))._id, member.id);
  if (!installation) {
    const remedy = phrase(
      `Publish and install it: under Workflows, with PUT /workflows/${key}/installation, or with "stellwerk apply".`,
      `Öffnen Sie den Workflow „${key}“ unter „Workflows“, veröffentlichen Sie ihn, falls nötig, und installieren Sie ihn.`,
    );
    throw new Refusal(
      'conflict',
      phrase(
        `You have not installed "${key}". ${en(remedy)}`,
        `Sie haben diesen Workflow („${key}“) nicht installiert. ${de(remedy)}`,
      ),
    );
  }
  const { plan, version, viewers } = installation;
  return { plan, version, viewers };
}

async function draftPlan(services: ApiServices, member: Member, key: string, revision?: string) {
  const workflow = await editableWorkflow(member, key);
  requireRevision(workflow, revision);
  const { plan, problems } = await compileDraft(services, workflow);
  if (!plan) throw invalid(problems);
  await requireRoomForNewWork(member.workspace, stringifyJson(plan).length);
  return { plan: await insertDraftPlan(workflow, member.id, plan), version: null, viewers: [] };
}

/** Once this returns, the run is in MongoDB and will be carried out, whether or not Temporal is up. */
export async function startRun(
  services: ApiServices,
  member: Member,
  key: string,
  request: StartRequest & { idempotencyKey?: string },
): Promise<{ id: string; isNew: boolean }> {
  const idempotencyKey =
    request.idempotencyKey && fingerprint([member.id, key, request.draft, request.idempotencyKey]);
  const earlier = idempotencyKey && (await findRunByIdempotencyKey(idempotencyKey));
  if (earlier) return { id: earlier._id, isNew: false };

  const source = await (request.draft
    ? draftPlan(services, member, key, request.revision)
    : installedPlan(member, key));
  const entered = await readInput(await loadPlan(source.plan), request.input, (id) =>
    findOwnFile(member, id),
  );
  const facts = factsOfStartedRun(services, member);
  const { run, isNew } = await acceptRun(services, {
    ...ownerOf(member),
    ...source,
    ...entered,
    facts,
    idempotencyKey,
  });
  return { id: run._id, isNew };
}
