import mongoose from 'mongoose';
import type { Page, PageQuery } from '../../schemas/paging.ts';
import type { KeyScope } from '../../schemas/workspaces/keys.ts';
import { ownedPaths, readPage, required, schemaOptions, type Owned } from '../database.ts';
import { forgetOnChange, remembered } from '../sole-use.ts';

export interface KeyRecord extends Owned {
  _id: string;
  name: string;
  hash: string;
  /** Absent for a key that can do all that its member can. */
  scope?: Exclude<KeyScope, 'all'>;
  /** The key that made this one, the key that made that one, and so on. It works only while they all do. */
  makerKeys?: string[];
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
      makerKeys: [String],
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

export const findKey = remembered((workspace: string, id: string): Promise<KeyRecord | null> =>
  Keys.findOne({ _id: id, workspace, ...inForce })
    .lean()
    .exec(),
);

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

/** Leaves a record with the same hash as it is, revoked or not. A key that is replaced ends as if it were revoked. */
export async function saveKey({ _id, ...key }: KeyRecord): Promise<void> {
  const before = await Keys.findById(_id).lean();
  if (before?.hash === key.hash) return;
  if (before) await revoke({ workspace: before.workspace, makerKeys: _id });
  await Keys.replaceOne({ _id }, key, { upsert: true });
}

export async function noteKeyUsed(id: string): Promise<void> {
  await Keys.updateOne({ _id: id }, { lastUsedAt: new Date() });
}

async function revoke(filter: mongoose.QueryFilter<KeyRecord>): Promise<void> {
  await Keys.updateMany(filter, { revoked: true });
}

export function revokeKeyAndThoseItMade(workspace: string, id: string): Promise<void> {
  return revoke({ workspace, $or: [{ _id: id }, { makerKeys: id }] });
}

/**
 * Revokes the keys of a member who leaves. A service account is there to outlast people, so the keys that
 * were made for one with these stop depending on them.
 */
export async function revokeKeys({ workspace, owner }: Owned): Promise<void> {
  const own = await Keys.distinct('_id', { workspace, owner, ...inForce });
  await Keys.updateMany({ workspace, makerKeys: { $in: own } }, { $pullAll: { makerKeys: own } });
  await revoke({ workspace, owner });
}
