import type mongoose from 'mongoose';
import { causeOf } from '../../engine/causes.ts';
import { isBlob, type WaitRecord } from '../../engine/records.ts';
import { withAncestors } from '../../engine/run-state.ts';
import { termsOfValue } from '../../engine/search-terms.ts';
import { en } from '../../schemas/phrase.ts';
import type { Culprit } from '../../schemas/runs/causes.ts';
import { isOutage } from '../database.ts';
import type { RunRecord } from '../runs/runs.ts';
import { termsToStore } from '../runs/terms.ts';
import { loadValue } from '../runs/values.ts';

const runsPerWrite = 200;

/** Format 2 had no search, so its runs get their terms here. */
export async function makeRunsFindable(db: mongoose.mongo.Db): Promise<void> {
  const runs = db.collection<RunRecord>('runs');
  const lacking = { terms: { $exists: false }, chat: { $exists: false }, deleted: { $ne: true } };
  let changes: mongoose.mongo.AnyBulkWriteOperation<RunRecord>[] = [];
  for await (const run of runs.find(lacking, { projection: { steps: 0 }, batchSize: runsPerWrite })) {
    const ofLarge: Record<string, string[]> = {};
    for (const [key, field] of Object.entries(run.fields)) {
      if (!('value' in field) || !isBlob(field.value)) continue;
      // One damaged value must not keep the whole database from opening.
      field.terms = await loadValue(field.value).then(termsOfValue, rethrowOutage);
      ofLarge[`fields.${key}.terms`] = field.terms;
    }
    const filter = { _id: run._id, revision: run.revision };
    changes.push({ updateOne: { filter, update: { $set: { ...ofLarge, ...termsToStore(run) } } } });
    if (changes.length < runsPerWrite) continue;
    await runs.bulkWrite(changes);
    changes = [];
  }
  if (changes.length > 0) await runs.bulkWrite(changes);
}

function rethrowOutage(error: unknown): string[] {
  if (isOutage(error)) throw error;
  return [];
}

const namedTool =
  /(?:^|: |\. |Whether | of )([\w-]{1,64})\.[\w-]+ (?:failed:|took effect|was removed|has changed)/;
/** No colon may come between, since what follows one is quoted from the service. */
const statusOfTool = /^[^:]* answered (\d{3})\b/;
const statusOfModel = /model's server answered (\d{3})\b/i;

/** Format 2 has kept only the message of a failure or an interruption. */
function culpritIn(message: string): Culprit {
  const named = namedTool.exec(message);
  const status = named
    ? statusOfTool.exec(message.slice(named.index + named[0].length))
    : statusOfModel.exec(message);
  return { service: named?.[1], answered: status ? Number(status[1]) : undefined };
}

/** An interrupted run gives its cause to the interrupted runs above it. */
export async function noteCausesOfStoppedRuns(db: mongoose.mongo.Db): Promise<void> {
  const runs = db.collection<RunRecord>('runs');
  const projection = { workflow: 1, current: 1, error: 1, waiting: 1, parent: 1 };
  for await (const run of runs.find({ status: 'failed', cause: { $exists: false } }, { projection })) {
    const cause = causeOf(run, 'failed', culpritIn(run.error ? en(run.error.message) : ''));
    await runs.updateOne({ _id: run._id, status: 'failed' }, { $set: { cause } });
  }
  for await (const run of runs.find({ 'waiting.type': 'interruption' }, { projection })) {
    const wait = await db.collection<WaitRecord>('waits').findOne({ _id: run.waiting?.id });
    const request = wait && (await loadValue(wait.request));
    if (request?.type !== 'interruption') continue;
    const { service, answered } = culpritIn(en(request.message));
    const cause = causeOf(run, request.reason, request.write ? { service } : { service, answered });
    await runs.updateMany({ _id: { $in: withAncestors(run) }, status: 'interrupted' }, { $set: { cause } });
  }
}
