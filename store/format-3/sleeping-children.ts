import type mongoose from 'mongoose';
import { dropIndex } from './drop-index.ts';

/**
 * In format 2, a child in a `wait` step held a place in its parent's list. When the relay wakes such
 * a child, it marks itself as idle and tells its parent.
 */
export async function releasePlacesOfSleepingChildren(db: mongoose.mongo.Db): Promise<void> {
  const runs = db.collection('runs');
  const now = new Date();
  await runs.updateMany(
    { 'parent.run': { $exists: true }, status: 'running', 'current.until': { $gt: now } },
    { $set: { checkAt: now } },
  );
  await dropIndex(db, 'runs', 'parent.visit_1_status_1');
}
