import mongoose from 'mongoose';
import type { Page, PageQuery } from '../../schemas/paging.ts';
import { ownedPaths, readPage, required, schemaOptions, type Owned } from '../database.ts';

export interface InstallationRecord extends Owned {
  workflowId: string;
  workflow: string;
  version: number;
  plan: string;
  paused: boolean;
  viewers: string[];
}

const Installations = mongoose.model(
  'Installation',
  new mongoose.Schema<InstallationRecord & { _id: string }>(
    {
      ...ownedPaths,
      workflowId: required,
      workflow: required,
      version: Number,
      plan: required,
      paused: Boolean,
      viewers: [String],
    },
    schemaOptions,
  )
    .index({ workflowId: 1 })
    .index({ owner: 1, workflow: 1 }),
  'installations',
);

const idOf = (workflowId: string, owner: string) => `${workflowId}/${owner}`;

export function findInstallation(workflowId: string, owner: string): Promise<InstallationRecord | null> {
  return Installations.findById(idOf(workflowId, owner)).lean();
}

export function listInstallations(owner: string, query: PageQuery): Promise<Page<InstallationRecord>> {
  const filter = { owner, workflow: { $gt: query.cursor ?? '' } };
  return readPage<InstallationRecord>(
    query,
    (count) => Installations.find(filter).sort({ workflow: 1 }).limit(count).lean(),
    ({ workflow }) => workflow,
  );
}

export async function saveInstallation(installation: InstallationRecord): Promise<void> {
  const _id = idOf(installation.workflowId, installation.owner);
  await Installations.updateOne({ _id }, installation, { upsert: true });
}

export async function pauseAllInstallations(): Promise<void> {
  await Installations.updateMany({}, { paused: true });
}

export async function removeInstallation(workflowId: string, owner: string): Promise<void> {
  await Installations.deleteOne({ _id: idOf(workflowId, owner) });
}

export async function removeInstallationsOf(workflowId: string): Promise<void> {
  await Installations.deleteMany({ workflowId });
}
