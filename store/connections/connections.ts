import mongoose from 'mongoose';
import type { Hosting } from '../../schemas/definitions/integration.ts';
import type { Page, PageQuery } from '../../schemas/paging.ts';
import type { Phrase } from '../../schemas/phrase.ts';
import { Mixed, ownedBy, ownedPaths, readPage, required, schemaOptions, type Owned } from '../database.ts';
import { newId } from '../ids.ts';

/** What a person gave or granted. */
export interface Grant extends Owned {
  /** The id of the connection. */
  _id: string;
  key: string;
  service: string;
  /** What the service's key stood for when the credentials were given. They go nowhere else. */
  audience: string | null;
  method: 'key' | 'oauth';
  account: string | null;
  /** The same as long as it leads to the same account. */
  identity: string;
  hosting: Hosting;
  /** The fields that are not secret, as JSON. */
  shown: string;
  sealed: string;
}

export interface ConnectionRecord extends Grant {
  /** New whenever the credentials change. */
  revision: string;
  /** Why the service last turned it away. A revoked grant is not tried again. */
  problem: { message: Phrase; isRevoked: boolean } | null;
  /** Who is refreshing the token. The lease expires unless that process keeps renewing it. */
  lease: { holder: string; until: Date } | null;
  connectedAt: Date;
}

const Connections = mongoose.model(
  'Connection',
  new mongoose.Schema<ConnectionRecord>(
    {
      ...ownedPaths,
      key: required,
      service: required,
      audience: String,
      method: required,
      account: String,
      identity: required,
      hosting: required,
      shown: required,
      sealed: required,
      revision: required,
      problem: Mixed,
      lease: Mixed,
      connectedAt: Date,
    },
    schemaOptions,
  ).index({ workspace: 1, owner: 1, key: 1 }),
  'connections',
);

const asRead = ({ _id, revision }: ConnectionRecord) => ({ _id, revision });
const renewed = () => ({ revision: newId('rev'), problem: null, lease: null });

export const connectionIdOf = ({ workspace, owner }: Owned, key: string): string =>
  `${workspace}/${owner}/${key}`;

export function findConnection(id: string): Promise<ConnectionRecord | null> {
  return Connections.findById(id).lean();
}

export function findConnectionsAt(holder: Owned, service: string): Promise<ConnectionRecord[]> {
  return Connections.find({ ...ownedBy(holder), service }).lean();
}

export function findServicesConnectedBy(holder: Owned): Promise<string[]> {
  return Connections.distinct('service', ownedBy(holder));
}

export function countConnections(holder: Owned): Promise<number> {
  return Connections.countDocuments(ownedBy(holder));
}

export function listConnections(holder: Owned, query: PageQuery): Promise<Page<ConnectionRecord>> {
  const filter = { ...ownedBy(holder), key: { $gt: query.cursor ?? '' } };
  return readPage<ConnectionRecord>(
    query,
    (count) => Connections.find(filter).sort({ key: 1 }).limit(count).lean(),
    ({ key }) => key,
  );
}

export async function saveConnection(grant: Grant): Promise<ConnectionRecord> {
  const record = { ...grant, ...renewed(), connectedAt: new Date() };
  await Connections.replaceOne({ _id: grant._id }, record, { upsert: true });
  return record;
}

/** Takes or prolongs the lease. False if another holds it, or if the credentials have changed. */
export async function holdLease(
  connection: ConnectionRecord,
  holder: string,
  forMs: number,
): Promise<boolean> {
  const isFree = [{ lease: null }, { 'lease.holder': holder }, { 'lease.until': { $lt: new Date() } }];
  const { matchedCount } = await Connections.updateOne(
    { ...asRead(connection), 'problem.isRevoked': { $ne: true }, $or: isFree },
    { lease: { holder, until: new Date(Date.now() + forMs) } },
  );
  return matchedCount === 1;
}

export async function releaseLease({ _id }: ConnectionRecord, holder: string): Promise<void> {
  await Connections.updateOne({ _id, 'lease.holder': holder }, { lease: null });
}

/** Counts even after the lease ran out: with rotating tokens, these are the only ones that still work. */
export async function saveRefreshed(connection: ConnectionRecord, sealed: string): Promise<void> {
  await Connections.updateOne(asRead(connection), { sealed, ...renewed() });
}

export async function noteProblem(connection: ConnectionRecord, problem: ConnectionRecord['problem']) {
  await Connections.updateOne({ ...asRead(connection), 'problem.isRevoked': { $ne: true } }, { problem });
}

export async function removeConnections(filter: Partial<Grant> & { workspace: string }): Promise<number> {
  return (await Connections.deleteMany(filter)).deletedCount;
}
