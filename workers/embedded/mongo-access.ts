import { randomBytes } from 'node:crypto';
import mongoose from 'mongoose';
import { readNote } from '../data-folder.ts';
import { codeOf } from './errors.ts';
import { LOOPBACK } from './ports.ts';
import type { Ports } from './server-spec.ts';

// The password is also the key of the replica set, with which MongoDB's own user `__system` signs in.
// That user exists from the first moment, so the server is never open, not even while it is set up.
// It also makes the file the only source of truth: each start gives our user the password that is in it.

export const passwordFile = 'mongo.key';

const USER = 'admin';
const AUTHENTICATION_FAILED = 18;
const USER_EXISTS = 51003;
const timeouts = { serverSelectionTimeoutMS: 2_000, socketTimeoutMS: 30_000 };

type Admin = mongoose.mongo.Db;

/** The folder's password, or a new one if it has none. A key file may hold only letters of base64. */
export function choosePassword(dataDir: string): string {
  const stored = readNote(dataDir, passwordFile) ?? '';
  return stored === '' ? randomBytes(32).toString('hex') : stored;
}

/** A write that can be retried costs a second record, and a sole node is seldom back in time for the retry. */
function uriOf({ port }: Ports, login: string, authSource: string): string {
  return `mongodb://${login}@${LOOPBACK}:${port}/stellwerk?authSource=${authSource}&directConnection=true&retryWrites=false`;
}

export const mongoUri = (ports: Ports, password: string) =>
  uriOf(ports, `${USER}:${encodeURIComponent(password)}`, 'admin');

/** The address without its password, which may be printed. */
export const printableMongoUri = (ports: Ports) => uriOf(ports, USER, 'admin');

async function connected<T>(uri: string, work: (admin: Admin) => Promise<T>): Promise<T> {
  const client = new mongoose.mongo.MongoClient(uri, timeouts);
  try {
    return await work(client.db('admin'));
  } finally {
    await client.close();
  }
}

export function asSystem<T>(ports: Ports, password: string, work: (admin: Admin) => Promise<T>): Promise<T> {
  return connected(uriOf(ports, `__system:${encodeURIComponent(password)}`, 'local'), work);
}

/** Writes only if the user cannot sign in, so that an ordinary start needs no room on the disk. */
export async function ensureUser(system: Admin, ports: Ports, password: string): Promise<void> {
  try {
    await connected(mongoUri(ports, password), (admin) => admin.command({ ping: 1 }));
  } catch (error) {
    if (codeOf(error) !== AUTHENTICATION_FAILED) throw error;
    await saveUser(system, password);
  }
}

async function saveUser(system: Admin, pwd: string): Promise<void> {
  const user = { pwd, roles: ['root'], mechanisms: ['SCRAM-SHA-256'], writeConcern: { w: 'majority' } };
  try {
    await system.command({ createUser: USER, ...user });
  } catch (error) {
    if (codeOf(error) !== USER_EXISTS) throw error;
    await system.command({ updateUser: USER, ...user });
  }
}
