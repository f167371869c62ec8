import type mongoose from 'mongoose';

/**
 * In format 2, an approval whose approvers had left waited for nobody. The duty `seats` looks at each that waits for
 * anyone but its run's owner, and gives such ones to the admins.
 */
export async function reviewWaitsOfNamedApprovers(db: mongoose.mongo.Db): Promise<void> {
  await db
    .collection('runs')
    .updateMany(
      { 'waiting.type': 'approval', $expr: { $ne: ['$waiting.deciders', ['$owner']] } },
      { $set: { 'waiting.reviewAt': new Date() } },
    );
}
