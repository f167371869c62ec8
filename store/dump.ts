import mongoose from 'mongoose';
import { database } from './database.ts';

const { EJSON } = mongoose.mongo.BSON;
const batchCharacters = 4_000_000;

/** Every document as one line of text, all as of one instant, while the database is in use. */
export async function* dumpDatabase(): AsyncGenerator<string> {
  // A server that has just started has no instant to read at. This read waits until it has one.
  await database().collection('format').findOne({}, { readConcern: 'linearizable' });
  const session = await mongoose.connection.startSession({ snapshot: true });
  try {
    // The first read fixes the instant. Collections are listed after it, so that none of its data is missed.
    await database().collection('format').findOne({}, { session });
    for (const collection of await database().collections()) {
      for await (const document of collection.find({}, { session, readPreference: 'primary' })) {
        yield EJSON.stringify([collection.collectionName, document], { relaxed: false });
      }
    }
  } finally {
    await session.endSession();
  }
}

/** Stores the lines of a dump, and gives their count. */
export async function loadDump(lines: AsyncIterable<string>): Promise<number> {
  let batch = { collection: '', documents: [] as mongoose.mongo.Document[], characters: 0 };
  const flush = async () => {
    if (batch.documents.length) await database().collection(batch.collection).insertMany(batch.documents);
  };
  let count = 0;
  for await (const line of lines) {
    const [collection, document] = EJSON.parse(line, { relaxed: false }) as [string, mongoose.mongo.Document];
    if (collection !== batch.collection || batch.characters > batchCharacters) {
      await flush();
      batch = { collection, documents: [], characters: 0 };
    }
    batch.documents.push(document);
    batch.characters += line.length;
    count++;
  }
  await flush();
  return count;
}
