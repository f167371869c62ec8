import type mongoose from 'mongoose';
import { openStatuses } from '../../schemas/runs/run.ts';
import { database } from '../database.ts';

type Db = mongoose.mongo.Db;

interface Marked {
  _id: string;
  /** On a run that has yet to be moved, and on the database's format until all are. */
  outdated?: true;
}

const runsIn = (db: Db) => db.collection<Marked & { attempt: number; revision: number }>('runs');
const formatIn = (db: Db) => db.collection<Marked>('format');

/**
 * The workflow code cannot replay the histories of format 2, so each open run needs a new execution. As a new
 * attempt, the run is out of reach of its old execution, and the end of that is not taken for an operator's doing.
 * A migration cannot reach Temporal, so it only marks the runs, and `moveOpenRuns` does the rest.
 */
export async function markExecutionsOutdated(db: Db): Promise<void> {
  await runsIn(db).updateMany(
    { status: { $in: openStatuses }, outdated: { $exists: false } },
    { $set: { outdated: true }, $inc: { attempt: 1, revision: 1 } },
  );
  await formatIn(db).updateOne({ _id: 'format' }, { $set: { outdated: true } });
}

/** The ids of the runs that have yet to be moved, or undefined if the whole move is over. */
export async function findRunsToMove(): Promise<string[] | undefined> {
  if (!(await formatIn(database()).findOne({ _id: 'format', outdated: true }))) return undefined;
  const runs = runsIn(database()).find({ outdated: true }, { projection: { _id: 1 } });
  return runs.map(({ _id }) => _id).toArray();
}

export async function noteRunMoved(id: string): Promise<void> {
  await runsIn(database()).updateOne({ _id: id }, { $unset: { outdated: true } });
}

export async function noteAllMoved(): Promise<void> {
  await formatIn(database()).updateOne({ _id: 'format' }, { $unset: { outdated: true } });
}
