import mongoose from 'mongoose';
import type { Page, PageQuery } from '../../schemas/paging.ts';
import type { Table } from '../../schemas/workspaces/records.ts';
import { ownedPaths, readPage, required, schemaOptions, unlessDuplicate, type Owned } from '../database.ts';

export interface RowRecord extends Owned {
  _id: string;
  table: string;
  values: string;
  /** A fingerprint of each column with its value, by which rows are found. */
  cells: string[];
  uniqueColumns: string[];
  uniqueKey?: string;
  origins: string[];
  /** The keys of the latest writes, so that a repeated one is recognised. */
  writes: string[];
  revision: number;
  createdAt: Date;
  updatedAt: Date;
}

const Rows = mongoose.model(
  'Row',
  new mongoose.Schema<RowRecord>(
    {
      ...ownedPaths,
      table: required,
      values: required,
      cells: [String],
      uniqueColumns: [String],
      uniqueKey: String,
      origins: [String],
      writes: [String],
      revision: Number,
      createdAt: Date,
      updatedAt: Date,
    },
    schemaOptions,
  )
    .index({ workspace: 1, table: 1, _id: 1 })
    .index({ workspace: 1, table: 1, cells: 1 })
    .index({ workspace: 1, table: 1, writes: 1 })
    .index({ uniqueKey: 1 }, { unique: true, sparse: true }),
  'records',
);

export interface TableKey {
  workspace: string;
  table: string;
}

export function findRow({ workspace, table }: TableKey, id: string): Promise<RowRecord | null> {
  return Rows.findOne({ _id: id, workspace, table }).lean();
}

export function findRowWrittenBy({ workspace, table }: TableKey, write: string): Promise<RowRecord | null> {
  return Rows.findOne({ workspace, table, writes: write }).lean();
}

export function listRows(
  { workspace, table }: TableKey,
  cells: string[],
  query: PageQuery,
): Promise<Page<RowRecord>> {
  const filter = {
    workspace,
    table,
    _id: { $gt: query.cursor ?? '' },
    ...(cells.length > 0 && { cells: { $all: cells } }),
  };
  return readPage(
    query,
    (count) => Rows.find(filter).sort({ _id: 1 }).limit(count).lean(),
    ({ _id }) => _id,
  );
}

export function listTables(workspace: string, query: PageQuery): Promise<Page<Table>> {
  return readPage(
    query,
    (count) =>
      Rows.aggregate<Table>()
        .match({ workspace, table: { $gt: query.cursor ?? '' } })
        .group({ _id: '$table', rows: { $sum: 1 } })
        .sort({ _id: 1 })
        .limit(count)
        .project({ _id: 0, name: '$_id', rows: 1 }),
    ({ name }) => name,
  );
}

/** False if another row has its unique key. */
export function insertRow(row: RowRecord): Promise<boolean> {
  return unlessDuplicate(Rows.create(row));
}

/** Replaces the revision before this one. Throws a duplicate error if another row has its unique key. */
export async function replaceRow(row: RowRecord): Promise<boolean> {
  return (await Rows.replaceOne({ _id: row._id, revision: row.revision - 1 }, row)).matchedCount === 1;
}

export async function removeRow({ workspace, table }: TableKey, id: string): Promise<boolean> {
  return (await Rows.deleteOne({ _id: id, workspace, table })).deletedCount === 1;
}
