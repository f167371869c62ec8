import type { StartRequest } from '../../schemas/runs/requests.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { findInstallation } from '../../store/definitions/installations.ts';
import { insertDraftPlan, loadPlan } from '../../store/definitions/plans.ts';
import { fingerprint, newId } from '../../store/ids.ts';
import { insertNumberedRun } from '../../store/runs/numbers.ts';
import { findRunByIdempotencyKey, slot } from '../../store/runs/runs.ts';
import { removeValuesOf, storeValue } from '../../store/runs/values.ts';
import { compileDraft, editableWorkflow, usableWorkflow } from '../definitions/workflows.ts';
import { invalid, Refusal } from '../errors.ts';
import type { ApiServices } from '../services.ts';
import { ownerOf } from '../workspaces/access.ts';
import { storeFields } from './fields.ts';
import { checkSoon, inBackground } from './follow-up.ts';
import { readInput } from './input.ts';

async function installedPlan(member: Member, key: string) {
  const installation = await findInstallation((await usableWorkflow(member, key))._id, member.id);
  if (!installation) {
    const remedy = `Publish it and call PUT /workflows/${key}/installation, or use "stellwerk apply".`;
    throw new Refusal('conflict', `You have not installed "${key}". ${remedy}`);
  }
  const { plan, version, viewers } = installation;
  return { plan, version, viewers };
}

async function draftPlan(member: Member, key: string) {
  const workflow = await editableWorkflow(member, key);
  const { plan, problems } = await compileDraft(workflow);
  if (!plan) throw invalid(problems);
  return { plan: await insertDraftPlan(workflow, member.id, plan), version: null, viewers: [] };
}

/** Once this returns, the run is in MongoDB and will be carried out, whether or not Temporal is up. */
export async function startRun(
  { engine, log }: ApiServices,
  member: Member,
  key: string,
  request: StartRequest & { idempotencyKey?: string },
): Promise<{ id: string; isNew: boolean }> {
  const idempotencyKey =
    request.idempotencyKey && fingerprint([member.id, key, request.draft, request.idempotencyKey]);
  const earlier = idempotencyKey && (await findRunByIdempotencyKey(idempotencyKey));
  if (earlier) return { id: earlier._id, isNew: false };

  const source = await (request.draft ? draftPlan : installedPlan)(member, key);
  const plan = await loadPlan(source.plan);
  const { input, fields, files } = await readInput(member, plan, request.input);
  const id = newId('run');
  const holder = { ...ownerOf(member), run: id };
  const firstStep = plan.workflow.trigger.responsibility ? null : (plan.workflow.steps[0]?.id ?? null);
  const createdAt = new Date();
  const run = await insertNumberedRun({
    _id: id,
    ...ownerOf(member),
    ...source,
    ...(idempotencyKey && { idempotencyKey }),
    workflow: key,
    root: id,
    status: 'queued',
    attempt: 1,
    revision: 1,
    position: 0,
    current: { step: firstStep, visit: 1, tries: 1, startedAt: createdAt },
    steps: [],
    visits: firstStep === null ? {} : { [slot(firstStep)]: 1 },
    input: await storeValue(input, holder),
    fields: Object.fromEntries(await storeFields(fields, holder)),
    files,
    error: null,
    costMicroEur: 0,
    waiting: null,
    decided: null,
    setbacks: null,
    checkAt: checkSoon(),
    createdAt,
    endedAt: null,
  });
  const isNew = run._id === id;
  if (isNew) inBackground(log, id, engine.start(run));
  else await removeValuesOf(id);
  return { id: run._id, isNew };
}
