import mongoose from 'mongoose';
import type { Page, PageQuery } from '../../schemas/paging.ts';
import {
  bare,
  ownedPaths,
  provisionally,
  readPage,
  required,
  schemaOptions,
  type Owned,
} from '../database.ts';

/** Its owner is the member who acted. */
export interface AuditRecord extends Owned {
  _id: string;
  at: Date;
  /** The member's email or name at the time, since the log outlives members. */
  actor: string;
  /** That email was not verified at the time. */
  unverified?: true;
  action: string;
  subject: string;
  /** JSON text. */
  details: string;
  confirmed: boolean;
}

export interface AuditFilter {
  workspace: string;
  member?: string;
  action?: string;
  subject?: string;
  from?: Date;
  to?: Date;
}

const Audit = mongoose.model(
  'Audit',
  new mongoose.Schema<AuditRecord>(
    {
      ...ownedPaths,
      at: Date,
      actor: required,
      unverified: Boolean,
      action: required,
      subject: required,
      details: required,
      confirmed: Boolean,
    },
    schemaOptions,
  )
    .index({ workspace: 1, _id: -1 })
    .index({ at: 1 }),
  'audit',
);

export async function insertEntry(entry: AuditRecord): Promise<void> {
  await bare(Audit).insertOne(entry);
}

/** A crash can leave an entry unconfirmed in any case, so this does not wait for the disk. */
export async function confirmEntry(id: string, details: string | undefined): Promise<void> {
  await bare(Audit).updateOne({ _id: id }, { $set: { confirmed: true, details } }, provisionally);
}

export async function withdrawEntry(id: string): Promise<void> {
  await Audit.deleteOne({ _id: id, confirmed: false });
}

function matching({ workspace, member, action, subject, from, to }: AuditFilter) {
  const kind = action && /^(\w+)(\.\*)?$/.exec(action)?.[1];
  const at = { $gte: from ?? new Date(0), ...(to && { $lt: to }) };
  return {
    workspace,
    at,
    ...(member && { owner: member }),
    ...(action && { action: kind ? { $gt: `${kind}.`, $lt: `${kind}/` } : action }),
    ...(subject && { subject }),
  };
}

/** Newest first. */
export function listEntries(filter: AuditFilter, query: PageQuery): Promise<Page<AuditRecord>> {
  const conditions = { ...matching(filter), ...(query.cursor && { _id: { $lt: query.cursor } }) };
  return readPage<AuditRecord>(
    query,
    (count) => Audit.find(conditions).sort({ _id: -1 }).limit(count).lean(),
    ({ _id }) => _id,
  );
}

/** Oldest first. */
export function readEntries(filter: AuditFilter): AsyncIterable<AuditRecord> {
  return Audit.find(matching(filter)).sort({ _id: 1 }).lean().cursor();
}

/** What the member has done of one kind, oldest first. */
export function findEntriesOf(actor: Owned, action: string): Promise<AuditRecord[]> {
  return Audit.find({ ...actor, action })
    .sort({ _id: 1 })
    .lean();
}

export async function hasEntriesBefore(time: Date): Promise<boolean> {
  return (await Audit.exists({ at: { $lt: time } })) !== null;
}

export async function removeEntriesBefore(time: Date): Promise<void> {
  await Audit.deleteMany({ at: { $lt: time } });
}
