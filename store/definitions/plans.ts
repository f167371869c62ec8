import mongoose from 'mongoose';
import { UnreadablePlan } from '../../engine/failures.ts';
import { fingerprint } from '../../engine/fingerprint.ts';
import type { Plan } from '../../schemas/definitions/plan.ts';
import type { Page, PageQuery } from '../../schemas/paging.ts';
import { ownedPaths, readPage, required, schemaOptions, unlessDuplicate, type Owned } from '../database.ts';
import { newId } from '../ids.ts';
import { decodePlan, encodePlan, type EncodedPlan } from './plan-format.ts';
import type { WorkflowRecord } from './workflows.ts';

/** A published version, or a draft as it was test-run. It is never changed, and outlives its workflow. */
export interface PlanRecord extends Owned, EncodedPlan {
  _id: string;
  workflowId: string;
  key: string;
  version: number | null;
  source: string;
  createdAt: Date;
}

const published = { version: { $gt: 0 } };

const Plans = mongoose.model(
  'Plan',
  new mongoose.Schema<PlanRecord>(
    {
      ...ownedPaths,
      workflowId: required,
      key: required,
      version: Number,
      source: required,
      format: Number,
      plan: required,
      createdAt: Date,
    },
    schemaOptions,
  )
    .index({ workspace: 1, key: 1, version: -1 }, { unique: true, partialFilterExpression: published })
    .index({ workflowId: 1, version: -1 }),
  'plans',
);

function recordOf(workflow: WorkflowRecord, author: string, plan: Plan) {
  const { _id: workflowId, workspace, key, draft: source } = workflow;
  return {
    workspace,
    owner: author,
    workflowId,
    key,
    source,
    ...encodePlan(plan),
    createdAt: new Date(),
  };
}

/** If a workflow is deleted and made anew, its numbering continues, so that `key@version` always names the same plan. */
export async function insertVersion(workflow: WorkflowRecord, author: string, plan: Plan): Promise<number> {
  const { workspace, key } = workflow;
  for (;;) {
    const newest = await Plans.findOne({ workspace, key, ...published }, { version: 1 })
      .sort({ version: -1 })
      .lean();
    const version = (newest?.version ?? 0) + 1;
    const record = { _id: newId('plan'), version, ...recordOf(workflow, author, plan) };
    if (await unlessDuplicate(Plans.create(record))) return version;
  }
}

/** Test runs of an unchanged draft share one plan. */
export async function insertDraftPlan(workflow: WorkflowRecord, author: string, plan: Plan): Promise<string> {
  const _id = `draft_${fingerprint([workflow._id, plan])}`;
  await unlessDuplicate(Plans.create({ _id, version: null, ...recordOf(workflow, author, plan) }));
  return _id;
}

/** Replies with the same agent, tools and workflows share one plan. It contains no message of the conversation. */
export async function insertChatPlan(holder: Owned, plan: Plan): Promise<string> {
  const _id = `chat_${fingerprint([holder, plan])}`;
  const { key } = plan.workflow;
  const record = {
    ...holder,
    workflowId: key,
    key,
    version: null,
    ...encodePlan(plan),
    createdAt: new Date(),
  };
  await unlessDuplicate(Plans.updateOne({ _id }, { $setOnInsert: record }, { upsert: true }));
  return _id;
}

/** The plan is deleted together with its rehearsal, by `removePlansOf`. */
export async function insertRehearsedPlan(holder: Owned, rehearsal: string, plan: Plan): Promise<string> {
  const _id = `${rehearsal}/${fingerprint(plan)}`;
  const record = {
    ...holder,
    workflowId: rehearsal,
    key: plan.workflow.key,
    version: null,
    createdAt: new Date(),
  };
  await Plans.updateOne({ _id }, { ...record, ...encodePlan(plan) }, { upsert: true });
  return _id;
}

export async function removePlansOf(rehearsal: string): Promise<void> {
  await Plans.deleteMany({ workflowId: rehearsal, version: null });
}

export function findVersion(workflowId: string, version: number): Promise<Omit<PlanRecord, 'plan'> | null> {
  return Plans.findOne({ workflowId, version }, { plan: 0 }).lean();
}

/** The versions of a workspace that call this workflow. A plan is stored as text, in which the id stands only in a pin. */
export function findVersionsThatPin(
  workspace: string,
  workflowId: string,
): Promise<Pick<PlanRecord, 'workflowId' | 'version'>[]> {
  return Plans.find(
    { workspace, ...published, plan: { $regex: workflowId } },
    { workflowId: 1, version: 1 },
  ).lean();
}

export function findSourceOf(id: string): Promise<Omit<PlanRecord, 'plan'> | null> {
  return Plans.findById(id, { plan: 0 }).lean();
}

export function findNewestVersion(workflowId: string): Promise<Pick<PlanRecord, '_id'> | null> {
  return Plans.findOne({ workflowId, ...published }, { _id: 1 })
    .sort({ version: -1 })
    .lean();
}

export function listVersions(
  workflowId: string,
  query: PageQuery,
): Promise<Page<Omit<PlanRecord, 'plan' | 'source'>>> {
  const filter = { workflowId, version: { $gt: 0, $lt: Number(query.cursor) || Infinity } };
  return readPage(
    query,
    (count) => Plans.find(filter, { plan: 0, source: 0 }).sort({ version: -1 }).limit(count).lean(),
    ({ version }) => String(version),
  );
}

const cachedPlans = 500;
const cache = new Map<string, Plan>();

/** Throws `UnreadablePlan` if the plan is damaged, or of a format that this program does not know. */
export async function loadPlan(id: string): Promise<Plan> {
  const plan = cache.get(id) ?? (await readPlan(id));
  // Inserting anew keeps the map in the order of last use.
  cache.delete(id);
  cache.set(id, plan);
  const [oldest] = cache.keys();
  if (cache.size > cachedPlans && oldest) cache.delete(oldest);
  return plan;
}

/** For names and labels, without which a run can still be shown. */
export function loadPlanIfReadable(id: string): Promise<Plan | undefined> {
  return loadPlan(id).catch((error: unknown) => {
    if (error instanceof UnreadablePlan) return undefined;
    throw error;
  });
}

async function readPlan(id: string): Promise<Plan> {
  const encoded = await Plans.findById(id, { format: 1, plan: 1 }).orFail().lean();
  // Another caller may have parsed it while this one was reading.
  return cache.get(id) ?? decodePlan(id, encoded);
}
