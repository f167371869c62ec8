import mongoose from 'mongoose';
import { required, schemaOptions } from '../database.ts';

interface WorkspaceRecord {
  _id: string;
  owner: string;
  /** The workspace that the first start makes. */
  first?: true;
}

const Workspaces = mongoose.model(
  'Workspace',
  new mongoose.Schema<WorkspaceRecord>(
    { _id: required, owner: required, first: Boolean },
    schemaOptions,
  ).index({ first: 1 }, { unique: true, sparse: true }),
  'workspaces',
);

/** Stores `proposed` unless there is a first workspace, and gives the one that there is. */
export function ensureFirstWorkspace(proposed: WorkspaceRecord): Promise<WorkspaceRecord> {
  return Workspaces.findOneAndUpdate(
    { first: true },
    { $setOnInsert: proposed },
    { upsert: true, returnDocument: 'after' },
  ).lean();
}
