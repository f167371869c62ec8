import type mongoose from 'mongoose';
import { listOf, objectOf } from '../../compiler/outline/loose.ts';
import type { Outline, StepOutline } from '../../compiler/outline/types.ts';
import { usesOf } from '../../compiler/outline/uses.ts';
import { outlineWorkflow } from '../../compiler/outline/workflow.ts';
import { parseSource } from '../../compiler/source.ts';
import { rewrite } from '../../compiler/yaml/rewrite.ts';
import { fingerprint } from '../../engine/fingerprint.ts';
import { parseJson, stringifyJson, type JsonObject } from '../../schemas/json.ts';

// In format 2, a failed item never failed a `call` with `each`. A workflow that reads the results of its
// items may count on that, so such a step gets `onFailure: continue`.

type Db = mongoose.mongo.Db;

interface StoredPlan {
  _id: string;
  workspace: string;
  workflowId: string;
  key: string;
  plan: string;
  /** The plans of chats and rehearsals have none. */
  source?: string;
}

interface StoredWorkflow {
  _id: string;
  draft: string;
}

function isReadLater(list: StepOutline, { stepsById }: Outline): boolean {
  const { into } = list.raw;
  const later = new Set(list.exits.map(({ to }) => to));
  for (const id of later) {
    const step = stepsById.get(id);
    if (!step) continue;
    if (usesOf(step).some(({ name }) => name === into)) return true;
    const fillsItAnew = step.fills.some(({ name }) => name === into);
    for (const { to, side } of step.exits) if (side || !fillsItAnew) later.add(to);
  }
  return false;
}

/** Undefined if the definition needs no change. It may be a draft of any shape. */
function continuing(definition: JsonObject): JsonObject | undefined {
  const outline = outlineWorkflow(definition, [], { catalog: new Map(), callees: new Map() });
  const changes = outline.steps.map((step) => {
    const { each, onFailure } = step.raw;
    return (
      step.kind === 'call' && each !== undefined && onFailure !== 'continue' && isReadLater(step, outline)
    );
  });
  if (!changes.includes(true)) return undefined;
  const steps = listOf(definition.steps).map((step, index) =>
    changes[index] ? { ...objectOf(step), onFailure: 'continue' } : step,
  );
  return { ...definition, steps };
}

/** Keeps the comments and the layout of YAML. */
function continuingSource(source: string): string {
  const parsed = parseSource(source);
  const definition = objectOf(parsed.ok ? parsed.value : null);
  const changed = continuing(definition);
  return changed ? rewrite({ source, definition }, changed) : source;
}

async function migratePlan(db: Db, stored: StoredPlan): Promise<void> {
  const before = objectOf(parseJson(stored.plan));
  const workflow = continuing(objectOf(before.workflow));
  if (!workflow) return;
  const plan = { ...before, workflow };
  const { _id, workspace, workflowId, key, source } = stored;
  const change = { plan: stringifyJson(plan), ...(source && { source: continuingSource(source) }) };
  const plans = db.collection<StoredPlan>('plans');

  // The old plan is changed last, so that a migration that was cut off finds it again.
  if (_id.startsWith('draft_')) {
    // The id of a test run's plan stands for its content. Under the old id, it would serve a draft without the key.
    const moved = { ...stored, ...change, _id: `draft_${fingerprint([workflowId, plan])}` };
    await plans.updateOne({ _id: moved._id }, { $setOnInsert: moved }, { upsert: true });
    await db
      .collection('runs')
      .updateMany({ workspace, workflow: key, plan: _id }, { $set: { plan: moved._id } });
    await plans.deleteOne({ _id });
    return;
  }
  await db
    .collection<StoredWorkflow>('workflows')
    .updateOne(
      { _id: workflowId, 'published.fingerprint': fingerprint(before) },
      { $set: { 'published.fingerprint': fingerprint(plan) } },
    );
  await plans.updateOne({ _id, plan: stored.plan }, { $set: change });
}

export async function continueListsThatAreRead(db: Db): Promise<void> {
  for await (const plan of db.collection<StoredPlan>('plans').find({ plan: /"each":/ }))
    await migratePlan(db, plan);
  const workflows = db.collection<StoredWorkflow>('workflows');
  for await (const { _id, draft } of workflows.find({ draft: /each/ }))
    await workflows.updateOne({ _id, draft }, { $set: { draft: continuingSource(draft) } });
}
