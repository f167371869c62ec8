import type mongoose from 'mongoose';
import { continueListsThatAreRead } from './format-3/lists-that-continue.ts';
import { notePublishedNames } from './format-3/published-names.ts';
import { dropIndexOfCellsAlone } from './format-3/rows-by-cell.ts';
import { releasePlacesOfSleepingChildren } from './format-3/sleeping-children.ts';
import { undeclareEmptyDestinations } from './format-3/undeclared-destinations.ts';
import { giveUpUnsentClaims } from './format-3/unsent-claims.ts';
import { markUnverifiedEmails } from './format-3/unverified-emails.ts';

type Db = mongoose.mongo.Db;
type Document = mongoose.mongo.Document & { _id: string };

/** Must be safe to run twice: it may be cut off, and two processes may start at once. */
export type Migration = (db: Db) => Promise<void>;

async function moveMembersIntoWorkspaces(db: Db): Promise<void> {
  const workspaces = db.collection<Document>('workspaces');
  const notMoved = { members: { $exists: false } };
  for await (const { _id: workspace } of workspaces.find(notMoved)) {
    const records = await db.collection<Document>('members').find({ workspace }).sort({ _id: 1 }).toArray();
    const members = records.map(({ _id: id, workspace: _workspace, ...member }) => ({ id, ...member }));
    await workspaces.updateOne(
      { _id: workspace, ...notMoved },
      { $set: { members, settings: {}, revision: 1 } },
    );
  }
  await db.collection('members').deleteMany({});
}

async function nameKeys(db: Db): Promise<void> {
  const keys = db.collection<Document>('keys');
  for await (const { _id, ...key } of keys.find({ _id: /^first\// })) {
    const renamed = { ...key, name: 'First admin', createdAt: new Date() };
    await keys.updateOne({ _id: 'key_first' }, { $setOnInsert: renamed }, { upsert: true });
    await keys.deleteOne({ _id });
  }
  await keys.updateMany({ name: { $exists: false } }, { $set: { name: 'First key', createdAt: new Date() } });
}

/** The parts of the step from format 2 to 3, in order. Each has a file of its own in `format-3/`. */
const toFormat3: readonly Migration[] = [
  dropIndexOfCellsAlone,
  markUnverifiedEmails,
  continueListsThatAreRead,
  undeclareEmptyDestinations,
  releasePlacesOfSleepingChildren,
  notePublishedNames,
  giveUpUnsentClaims,
];

/** The first entry turns format 1 into format 2, and so on. Only append. */
export const migrations: readonly Migration[] = [
  async (db) => {
    await moveMembersIntoWorkspaces(db);
    await nameKeys(db);
  },
  async (db) => {
    for (const migrate of toFormat3) await migrate(db);
  },
];
