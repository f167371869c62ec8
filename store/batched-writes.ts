import mongoose from 'mongoose';
import { batched } from './batches.ts';

// The writes that every step makes share their commands with those of other runs. Each is still atomic by itself,
// fails by itself, and is on disk when its caller goes on.

const { MongoClientBulkWriteError, MongoServerError } = mongoose.mongo;

type Document = mongoose.mongo.Document;
type Write = mongoose.mongo.AnyClientBulkWriteModel<Document> & { namespace: string };

interface Outcomes {
  inserts?: ReadonlyMap<number, unknown>;
  updates?: ReadonlyMap<number, { matchedCount: number }>;
  refusals?: ReadonlyMap<number, { code: number; message: string }>;
}

const sendWrite = batched(async (writes: Write[]): Promise<Outcomes> => {
  try {
    const client = mongoose.connection.getClient();
    const { insertResults, updateResults } = await client.bulkWrite(writes, {
      ordered: false,
      verboseResults: true,
    });
    return { inserts: insertResults, updates: updateResults };
  } catch (error) {
    // If the connection broke or the disk was not reached, nobody can rely on their write.
    if (!(error instanceof MongoClientBulkWriteError) || error.cause || error.writeConcernErrors.length > 0)
      throw error;
    const { insertResults, updateResults } = error.partialResult ?? {};
    return { inserts: insertResults, updates: updateResults, refusals: error.writeErrors };
  }
});

async function write(model: Write): Promise<{ matchedCount: number } | undefined> {
  const { result, index } = await sendWrite(model);
  const refusal = result.refusals?.get(index);
  if (refusal) throw new MongoServerError({ code: refusal.code, message: refusal.message });
  // A claim must never count as stored just because MongoDB has said nothing about it.
  if (!result.inserts?.has(index) && !result.updates?.has(index))
    throw new Error('MongoDB has not reported on a write of a batch.');
  return result.updates?.get(index);
}

function namespaceOf<T>({ collection }: mongoose.Model<T>): string {
  return `${mongoose.connection.name}.${collection.name}`;
}

export async function insertInBatch<T extends Document>(
  model: mongoose.Model<T>,
  document: T,
): Promise<void> {
  await write({ namespace: namespaceOf(model), name: 'insertOne', document });
}

/** False if no record has matched. */
export async function updateInBatch<T>(
  model: mongoose.Model<T>,
  filter: Document,
  update: Document,
): Promise<boolean> {
  const updated = await write({ namespace: namespaceOf(model), name: 'updateOne', filter, update });
  return updated?.matchedCount === 1;
}
