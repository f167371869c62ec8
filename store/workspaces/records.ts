import mongoose from 'mongoose';
import type { Page, PageQuery } from '../../schemas/paging.ts';
import type { Table } from '../../schemas/workspaces/records.ts';
import {
  bare,
  ownedPaths,
  readPage,
  required,
  schemaOptions,
  unlessDuplicate,
  type Owned,
} from '../database.ts';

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

/** With the id last, the rows of one cell come oldest first and need no sorting. */
const byCell = { workspace: 1, table: 1, cells: 1, _id: 1 } as const;
const byAge = { workspace: 1, table: 1, _id: 1 } as const;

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
    .index(byAge)
    .index(byCell)
    .index({ workspace: 1, table: 1, writes: 1 })
    .index({ uniqueKey: 1 }, { unique: true, sparse: true }),
  'records',
);

export type FoundRow = Omit<RowRecord, 'cells'>;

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

/** Nearly always the first count finds a rare cell. No count goes further than the second. */
const countLimits = [100, 10_000];

/** MongoDB would search by whichever cell is named first, however many rows have it. */
async function rarestOf(place: TableKey, cells: string[]): Promise<string | undefined> {
  for (const limit of cells.length > 1 ? countLimits : []) {
    const counts = await Promise.all(
      cells.map((cell) => Rows.countDocuments({ ...place, cells: cell }, { limit, hint: byCell })),
    );
    const least = Math.min(...counts);
    if (least < limit) return cells[counts.indexOf(least)];
  }
  return cells[0];
}

/** Few enough that the largest rows fit into memory. */
const rowsPerBatch = 100;
/** Each costs a count. */
const cellsCounted = 20;

/** The rows after `cursor` that have all the cells, oldest first. */
export async function* rowsWith(
  { workspace, table }: TableKey,
  cells: string[],
  cursor = '',
): AsyncGenerator<FoundRow[]> {
  // Sorted, so that not even a tie depends on the order in which they were given.
  const rarest = await rarestOf({ workspace, table }, cells.toSorted().slice(0, cellsCounted));
  const filter = {
    workspace,
    table,
    _id: { $gt: cursor },
    // As an expression, the other cells are checked in each row and cannot be chosen for the index.
    ...(rarest && { cells: rarest, $expr: { $setIsSubset: [cells, '$cells'] } }),
  };
  const found = bare(Rows).find(filter, {
    projection: { cells: 0 },
    sort: { _id: 1 },
    hint: rarest ? byCell : byAge,
    batchSize: rowsPerBatch,
  });
  try {
    while (await found.hasNext()) yield found.readBufferedDocuments();
  } finally {
    await found.close();
  }
}

export function listRows({ workspace, table }: TableKey, query: PageQuery): Promise<Page<RowRecord>> {
  const filter = { workspace, table, _id: { $gt: query.cursor ?? '' } };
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
