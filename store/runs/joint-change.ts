import mongoose from 'mongoose';
import { bare, isDuplicate } from '../database.ts';
import { announceChange } from '../observers.ts';
import { Journal, type JournalRecord } from './journal.ts';
import { changeRun, compareAndSet, withChange, type Progress } from './run-changes.ts';
import { Runs, type RunRecord } from './runs.ts';
import { endUpdate, Writes, type EndedWrite, type WriteRecord } from './writes.ts';

/** What steps have gathered in memory. */
export interface JointChange extends Progress {
  /** The write of a step that the change finishes. */
  ended?: EndedWrite;
  entries: JournalRecord[];
  /** A first attempt, by the step that the change enters. */
  claim?: WriteRecord;
}

export interface JointResult {
  /** Null if someone else changed the run, made an entry or won the claim first. */
  run: RunRecord | null;
  isClaimed?: boolean;
}

type Namespaces = Record<string, { _id: string }>;
type Operation = mongoose.mongo.ClientBulkWriteModel<Namespaces>;

const inserting = (namespace: string, document: { _id: string }): Operation => ({
  name: 'insertOne',
  namespace,
  document,
});

const updating = (namespace: string, terms: { filter: object; update: object }): Operation => ({
  name: 'updateOne',
  namespace,
  ...terms,
});

/**
 * One command with one wait for the disk, but no transaction: it goes in order, and stops at a duplicate.
 * The run comes last, so that its compare-and-set vouches for all before it.
 */
export async function changeJointly(before: RunRecord, joint: JointChange): Promise<JointResult> {
  const { ended, entries, claim, change, finished } = joint;
  if (!ended && !claim && entries.length === 0) return { run: await changeRun(before, change, joint) };
  const { filter, update, options } = compareAndSet(before, joint);
  const operations = [
    ...(ended ? [updating(bare(Writes).namespace, endUpdate(ended))] : []),
    ...entries.map((entry) => inserting(bare(Journal).namespace, entry)),
    ...(claim ? [inserting(bare(Writes).namespace, claim)] : []),
    updating(bare(Runs).namespace, { filter, update }),
  ];
  try {
    const client = mongoose.connection.getClient();
    const { updateResults } = await client.bulkWrite<Namespaces>(operations, {
      ...options,
      verboseResults: true,
    });
    if (!updateResults?.get(operations.length - 1)?.matchedCount) return { run: null, isClaimed: !!claim };
  } catch (error) {
    if (isDuplicate(error)) return { run: null };
    throw error;
  }
  const after = { ...withChange(before, change, finished), revision: before.revision + update.$inc.revision };
  announceChange({ before, after, finished });
  return { run: after, isClaimed: !!claim };
}
