import mongoose from 'mongoose';
import { isDuplicate, ownedBy, ownedPaths, schemaOptions, type Owned } from '../database.ts';
import { findRunByIdempotencyKey, Runs, type RunRecord, type RunWithSteps } from './runs.ts';

/** The highest number of a deleted run, which must not be given out again. */
const RetiredNumbers = mongoose.model(
  'RetiredNumber',
  new mongoose.Schema<Owned & { _id: string; number: number }>(
    { ...ownedPaths, number: Number },
    schemaOptions,
  ),
  'retiredNumbers',
);

type UnnumberedRun = Omit<RunWithSteps, 'number'>;

const sequenceOf = ({ workspace, workflow }: UnnumberedRun | RunRecord) => `${workspace}/${workflow}`;

/** Only saves retries: between processes the unique index decides. */
const lastInserts = new Map<string, Promise<unknown>>();

/**
 * Takes the next number and stores the run in one insert, so that no crash leaves a gap. Gives the
 * earlier run instead if one has the same idempotency key.
 */
export function insertNumberedRun(run: UnnumberedRun): Promise<RunRecord> {
  const sequence = sequenceOf(run);
  const before = lastInserts.get(sequence) ?? Promise.resolve();
  // A failure is an outage. Those in line share it rather than each waiting for a timeout of its own.
  const inserted = before.then(() => insertWithNextNumber(run));
  lastInserts.set(sequence, inserted);
  return inserted.finally(() => {
    if (lastInserts.get(sequence) === inserted) lastInserts.delete(sequence);
  });
}

async function insertWithNextNumber(run: UnnumberedRun): Promise<RunRecord> {
  const { workspace, workflow, idempotencyKey } = run;
  for (;;) {
    const newest = await Runs.findOne({ workspace, workflow }, { number: 1 }).sort({ number: -1 }).lean();
    const retired = await RetiredNumbers.findById(sequenceOf(run)).lean();
    const numbered = { ...run, number: Math.max(newest?.number ?? 0, retired?.number ?? 0) + 1 };
    try {
      await Runs.insertMany([numbered], { lean: true });
      return numbered;
    } catch (error) {
      if (!isDuplicate(error)) throw error;
    }
    const earlier = idempotencyKey && (await findRunByIdempotencyKey(idempotencyKey));
    if (earlier) return earlier;
  }
}

export async function retireNumber(run: RunRecord): Promise<void> {
  await RetiredNumbers.updateOne(
    { _id: sequenceOf(run) },
    { $max: { number: run.number }, $setOnInsert: ownedBy(run) },
    { upsert: true },
  );
}
