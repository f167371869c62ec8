import mongoose from 'mongoose';

const [noSuchCollection, noSuchIndex] = [26, 27];

/** It does nothing if the index is gone already, or was never made. */
export async function dropIndex(db: mongoose.mongo.Db, collection: string, index: string): Promise<void> {
  try {
    await db.collection(collection).dropIndex(index);
  } catch (error) {
    const code = error instanceof mongoose.mongo.MongoServerError && error.code;
    if (code !== noSuchCollection && code !== noSuchIndex) throw error;
  }
}
