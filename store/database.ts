import mongoose from 'mongoose';
import type { Page, PageQuery } from '../schemas/paging.ts';
import { phrase, PhrasedError } from '../schemas/phrase.ts';

const {
  MongoClientBulkWriteError,
  MongoError,
  MongoServerError,
  MongoAPIError,
  MongoNotConnectedError,
  MongoTopologyClosedError,
} = mongoose.mongo;

/** On every record, so that access and deletion never need a join. */
export interface Owned {
  workspace: string;
  owner: string;
}

export const required = { type: String, required: true } as const;
export const ownedPaths = { _id: required, workspace: required, owner: required } as const;
export const Mixed = mongoose.Schema.Types.Mixed;
export const schemaOptions = {
  versionKey: false,
  minimize: false,
  autoIndex: false,
  autoCreate: false,
} as const;

/**
 * For a write that need not wait for the disk. MongoDB keeps writes in order, so the next one that does
 * wait covers it, unless MongoDB crashes between the two.
 */
export const provisionally = { writeConcern: { w: 1, journal: false } } as const;

export function ownedBy({ workspace, owner }: Owned): Owned {
  return { workspace, owner };
}

export async function connectDatabase(uri: string): Promise<void> {
  await mongoose.connect(uri, {
    // Short, so that an outage gives callers a quick 503 and gives runs a pause.
    serverSelectionTimeoutMS: 2000,
    connectTimeoutMS: 3000,
    heartbeatFrequencyMS: 1000,
    bufferCommands: false,
    ignoreUndefined: true,
    // A claim must outlive a failover or a power cut, whatever the address asks for.
    writeConcern: { w: 'majority', journal: true },
    readPreference: 'primary',
  });
}

export async function disconnectDatabase(): Promise<void> {
  await mongoose.disconnect();
}

export function database(): mongoose.mongo.Db {
  const { db } = mongoose.connection;
  if (!db) throw new Error('The database is not connected.');
  return db;
}

/** For the few calls that every step makes, where mongoose's casting costs as much as the driver. */
export function bare<T extends { _id: string }>(model: mongoose.Model<T>): mongoose.mongo.Collection<T> {
  return database().collection<T>(model.collection.name);
}

const wireVersionOf8 = 25;

/** Change streams need a replica set, and one command for several collections needs version 8. */
export async function describeServer(): Promise<{ isReplicaSet: boolean; isRecent: boolean }> {
  const { setName, msg, maxWireVersion } = await database().command({ hello: 1 });
  return {
    isReplicaSet: setName !== undefined || msg === 'isdbgrid',
    isRecent: maxWireVersion >= wireVersionOf8,
  };
}

export async function pingDatabase(): Promise<void> {
  await database().command({ ping: 1 });
}

/** Those of a command with several writes are inside its error. */
function codesOf(error: mongoose.mongo.MongoServerError): number[] {
  if (!(error instanceof MongoClientBulkWriteError)) return [Number(error.code)];
  return [...error.writeErrors.values(), ...error.writeConcernErrors].map(({ code }) => Number(code));
}

export function isDuplicate(error: unknown): boolean {
  return error instanceof MongoServerError && codesOf(error).includes(11000);
}

/** False if a unique index refused the write. */
export async function unlessDuplicate(write: PromiseLike<unknown>): Promise<boolean> {
  try {
    await write;
    return true;
  } catch (error) {
    if (isDuplicate(error)) return false;
    throw error;
  }
}

/** Shutdown, election, unreachable host, write concern and full disk. */
const outageCodes = new Set([6, 7, 64, 89, 91, 189, 262, 9001, 10107, 11600, 11602, 13435, 13436, 14031]);

/** Stellwerk's own refusal to store something while the disk still has some room. Runs wait it out like an outage. */
export class DiskFull extends PhrasedError {
  readonly retryAfterSeconds = 60;

  constructor() {
    super(
      phrase(
        "The database's disk is nearly full. Delete runs or files, or have the operator add space, and try again.",
        'Der Speicherplatz der Datenbank ist fast aufgebraucht. Löschen Sie Läufe oder Dateien, oder bitten Sie den Betreiber um mehr, und versuchen Sie es erneut.',
      ),
    );
  }
}

export function isOutage(error: unknown): boolean {
  if (error instanceof DiskFull) return true;
  // `insertMany` wraps even a broken connection in a server's error.
  if (error instanceof MongoServerError && error.errorResponse instanceof Error)
    return isOutage(error.errorResponse);
  if (error instanceof MongoClientBulkWriteError && error.cause) return isOutage(error.cause);
  if (error instanceof MongoServerError) return codesOf(error).some((code) => outageCodes.has(code));
  if (error instanceof MongoNotConnectedError || error instanceof MongoTopologyClosedError) return true;
  if (error instanceof MongoError) return !(error instanceof MongoAPIError);
  if (error instanceof mongoose.Error.MongooseServerSelectionError) return true;
  // If the connection breaks while a command is being written, the driver passes on the socket's own error.
  return error instanceof Error && 'code' in error && ['EPIPE', 'ECONNRESET'].includes(String(error.code));
}

/** Reads one row more than the page holds, to learn whether another page follows. */
export async function readPage<T>(
  { limit }: PageQuery,
  read: (count: number) => PromiseLike<T[]>,
  cursorOf: (item: T) => string,
): Promise<Page<T>> {
  const found = await read(limit + 1);
  const items = found.slice(0, limit);
  const last = items.at(-1);
  return { items, next: last !== undefined && found.length > limit ? cursorOf(last) : null };
}

/** For a list that is in memory whole. */
export function pageFrom<T>(all: T[], query: PageQuery, cursorOf: (item: T) => string): Promise<Page<T>> {
  const following = all
    .filter((item) => cursorOf(item) > (query.cursor ?? ''))
    .sort((a, b) => (cursorOf(a) < cursorOf(b) ? -1 : 1));
  return readPage(query, (count) => Promise.resolve(following.slice(0, count)), cursorOf);
}
