import { existsSync } from 'node:fs';
import path from 'node:path';
import { connectDatabase, disconnectDatabase } from '../store/database.ts';
import { readNote } from './data-folder.ts';
import { SetupError } from './embedded/errors.ts';
import { lockDataFolder } from './embedded/lock.ts';
import { mongoUri, passwordFile } from './embedded/mongo-access.ts';
import { readRecords } from './embedded/records.ts';
import { startEmbeddedServers } from './embedded/servers.ts';
import type { Settings } from './settings.ts';

// For commands that work on the database itself, beside a running Stellwerk or without one.

export type Report = (line: string) => void;

async function connected<T>(uri: string, work: () => Promise<T>): Promise<T> {
  await connectDatabase(uri);
  return work().finally(disconnectDatabase);
}

/** Uses the folder's MongoDB where an instance runs it, and otherwise starts it for the while. */
export async function withEmbeddedDatabase<T>(
  dataDir: string,
  report: Report,
  work: () => Promise<T>,
): Promise<T> {
  const lock = await lockDataFolder(dataDir).catch((error: unknown) => {
    const { mongo } = readRecords(dataDir);
    const password = readNote(dataDir, passwordFile);
    if (!mongo || !password) throw error;
    return { uri: mongoUri(mongo, password) };
  });
  if ('uri' in lock) return connected(lock.uri, work);
  try {
    const servers = await startEmbeddedServers({ dataDir, temporal: false, mongo: true, report });
    return await connected(servers.mongoUri ?? '', work).finally(() => servers.stop());
  } finally {
    await lock.release();
  }
}

export async function withDatabase<T>(
  { MONGODB_URI, dataDir }: Settings,
  report: Report,
  work: () => Promise<T>,
): Promise<T> {
  if (MONGODB_URI) return connected(MONGODB_URI, work);
  if (existsSync(path.join(dataDir, 'mongo'))) return withEmbeddedDatabase(dataDir, report, work);
  throw new SetupError(`${dataDir} holds no Stellwerk data. Set STELLWERK_DATA to the data folder.`);
}
