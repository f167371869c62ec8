import type mongoose from 'mongoose';
import { phrase } from '../../schemas/phrase.ts';

interface Claim {
  _id: string;
  run: string;
  enteredAt: Date;
}

/**
 * In format 2, a worker could store a claim ahead of the steps before it, and sent the write only if those were then
 * stored too. So a claim whose visit is missing from its run was never sent, and must not count as a doubt.
 */
export async function giveUpUnsentClaims(db: mongoose.mongo.Db): Promise<void> {
  const writes = db.collection<Claim>('writes');
  const end = {
    state: 'refused',
    detail: phrase(
      'it was not sent, as the steps before it were done anew',
      'Es wurde nicht gesendet, da die Schritte davor neu ausgeführt wurden',
    ),
    final: false,
  };
  for await (const { _id, run, enteredAt } of writes.find({
    end: null,
    repeats: 0,
    enteredAt: { $exists: true },
  })) {
    const visits = [{ 'current.startedAt': enteredAt }, { 'steps.startedAt': enteredAt }];
    if (await db.collection<{ _id: string }>('runs').countDocuments({ _id: run, $or: visits })) continue;
    await writes.updateOne({ _id, end: null }, { $set: { end } });
  }
}
