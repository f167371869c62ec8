import type mongoose from 'mongoose';
import { dropIndex } from './drop-index.ts';

/** Format 3 has the same index with the key of a branch at its end, since a branch shares the number of its run. */
export function dropIndexOfNumbersAlone(db: mongoose.mongo.Db): Promise<void> {
  return dropIndex(db, 'runs', 'workspace_1_workflow_1_number_-1');
}
