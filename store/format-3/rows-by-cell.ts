import mongoose from 'mongoose';

const [noSuchCollection, noSuchIndex] = [26, 27];

/** Format 3 has the same index with the row's id at its end. */
export async function dropIndexOfCellsAlone(db: mongoose.mongo.Db): Promise<void> {
  try {
    await db.collection('records').dropIndex('workspace_1_table_1_cells_1');
  } catch (error) {
    const code = error instanceof mongoose.mongo.MongoServerError && error.code;
    if (code !== noSuchCollection && code !== noSuchIndex) throw error;
  }
}
