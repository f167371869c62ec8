import { removeBytes } from '../buckets.ts';
import { database } from '../database.ts';
import { findDocumentHeads, removeDocuments } from '../knowledge/documents.ts';
import { Runs } from '../runs/runs.ts';

/** The duties need these to end what Temporal has of them, and then remove them. `graves` has the tombstones. */
const leftToDuties = new Set(['runs', 'installations', 'graves']);

/** Removes all that a workspace holds but its own record. Its runs must have ended, and its installations be removed. */
export async function eraseContentOf(workspace: string): Promise<void> {
  await Runs.updateMany(
    { workspace, 'parent.run': null },
    { $set: { deleted: true, checkAt: new Date(), announce: null }, $inc: { revision: 1 } },
  );
  await removeDocuments((await findDocumentHeads({ workspace })).map(({ _id }) => _id));
  await removeBytes('files', { 'metadata.workspace': workspace });
  await removeBytes('values', { 'metadata.workspace': workspace });
  // A record names its workspace, or is the only one of its kind there and has the workspace's id.
  for (const collection of await database().collections()) {
    const { collectionName: name } = collection;
    if (name === 'workspaces' || name.includes('.') || leftToDuties.has(name)) continue;
    await database()
      .collection<{ _id: string }>(name)
      .deleteMany({ $or: [{ workspace }, { _id: workspace }] });
  }
}
