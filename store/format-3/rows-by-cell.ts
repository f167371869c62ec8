import type mongoose from 'mongoose';
import { dropIndex } from './drop-index.ts';

/** Format 3 has the same index with the row's id at its end. */
export function dropIndexOfCellsAlone(db: mongoose.mongo.Db): Promise<void> {
  return dropIndex(db, 'records', 'workspace_1_table_1_cells_1');
}
