import type mongoose from 'mongoose';

interface Workflow {
  _id: string;
  key: string;
  published: { version: number };
}

/** Format 2 kept only the name of the draft. The published one is in the plan of the newest version. */
export async function notePublishedNames(db: mongoose.mongo.Db): Promise<void> {
  const workflows = db.collection<Workflow>('workflows');
  const plans = db.collection<{ plan: string }>('plans');
  const unnamed = { 'published.version': { $exists: true }, 'published.name': { $exists: false } };
  for await (const { _id, key, published } of workflows.find(unnamed, { projection: { draft: 0 } })) {
    const record = await plans.findOne({ workflowId: _id, version: published.version });
    const plan = record && (JSON.parse(record.plan) as { workflow: { name?: string } });
    await workflows.updateOne(
      { _id, ...unnamed },
      { $set: { 'published.name': plan?.workflow.name ?? key } },
    );
  }
}
