import type mongoose from 'mongoose';

/**
 * In format 2, a rehearsal stored the journal, waits and values of each replay under the id of its item, until that
 * replay was over. Nothing else would remove those of a replay that was under way.
 */
export async function removeLeftoversOfRehearsals(db: mongoose.mongo.Db): Promise<void> {
  const item = /^rhi_/;
  await db.collection('journal').deleteMany({ run: item });
  await db.collection('waits').deleteMany({ run: item });
  const files = db.collection('values.files');
  for await (const { _id } of files.find({ 'metadata.run': item }, { projection: { _id: 1 } })) {
    await db.collection('values.chunks').deleteMany({ files_id: _id });
    await files.deleteOne({ _id });
  }
}
