import mongoose from 'mongoose';
import type { Page, PageQuery } from '../../schemas/paging.ts';
import { ownedPaths, readPage, required, schemaOptions, type Owned } from '../database.ts';
import { forgetOnChange, remembered } from '../sole-use.ts';

export interface KeyRecord extends Owned {
  _id: string;
  name: string;
  hash: string;
  /** Absent for a key that can do all that its member can. */
  scope?: 'mcp';
  createdAt: Date;
  expiresAt?: Date;
  lastUsedAt?: Date;
  /** The record stays, so that a restart does not bring the first admin's key back. */
  revoked?: boolean;
}

export const firstKeyId = 'key_first';

const Keys = mongoose.model(
  'Key',
  new mongoose.Schema<KeyRecord>(
    {
      ...ownedPaths,
      name: required,
      hash: required,
      scope: String,
      createdAt: Date,
      expiresAt: Date,
      lastUsedAt: Date,
      revoked: Boolean,
    },
    schemaOptions,
  )
    .plugin(forgetOnChange)
    .index({ hash: 1 })
    .index({ workspace: 1, owner: 1 }),
  'keys',
);

const inForce = { revoked: { $ne: true } };

export const findKeyByHash = remembered((hash: string): Promise<KeyRecord | null> =>
  Keys.findOne({ hash, ...inForce })
    .lean()
    .exec(),
);

export function findKey(workspace: string, id: string): Promise<KeyRecord | null> {
  return Keys.findOne({ _id: id, workspace, ...inForce }).lean();
}

/** Without `owner`, those of the whole workspace. */
export function listKeys(holder: Partial<Owned>, query: PageQuery): Promise<Page<KeyRecord>> {
  const filter = { ...holder, _id: { $gt: query.cursor ?? '' }, ...inForce };
  return readPage<KeyRecord>(
    query,
    (count) => Keys.find(filter).sort({ _id: 1 }).limit(count).lean(),
    ({ _id }) => _id,
  );
}

export function countKeys(holder: Owned): Promise<number> {
  return Keys.countDocuments({ ...holder, ...inForce });
}

/** Leaves a record with the same hash as it is, revoked or not. */
export async function saveKey({ _id, ...key }: KeyRecord): Promise<void> {
  if (!(await Keys.exists({ _id, hash: key.hash }))) await Keys.replaceOne({ _id }, key, { upsert: true });
}

export async function noteKeyUsed(id: string): Promise<void> {
  await Keys.updateOne({ _id: id }, { lastUsedAt: new Date() });
}

export async function revokeKeys(filter: Owned | { _id: string }): Promise<void> {
  await Keys.updateMany(filter, { revoked: true });
}
