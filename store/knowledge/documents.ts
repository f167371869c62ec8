import mongoose from 'mongoose';
import type { Phrase } from '../../schemas/phrase.ts';
import { Mixed, ownedPaths, required, schemaOptions, unlessDuplicate, type Owned } from '../database.ts';
import { removeVectorsOf } from './vectors.ts';

/** A stretch of its document's text. */
export interface Section {
  start: number;
  end: number;
  heading?: string;
}

export interface DocumentHead extends Owned {
  _id: string;
  key: string;
  title: string;
  access: 'private' | 'workspace';
  /** The agent to which it was added in a conversation. */
  agent?: string;
  /** The fingerprint of its title, text and sections. */
  revision: string;
  sectionCount: number;
  updatedAt: Date;
  /** The model that has given every section a vector, and when it was done. */
  embedded?: { model: string; at: Date };
  embeddingFault?: { model: string; problem: Phrase; retryAt: Date; count: number };
}

/** Text and sections stand in one record, so that replacing them is one write. */
export interface DocumentRecord extends DocumentHead {
  text: string;
  sections: Section[];
}

const Documents = mongoose.model(
  'Document',
  new mongoose.Schema<DocumentRecord>(
    {
      ...ownedPaths,
      key: required,
      title: required,
      access: required,
      agent: String,
      revision: required,
      sectionCount: Number,
      updatedAt: Date,
      embedded: Mixed,
      embeddingFault: Mixed,
      text: required,
      sections: Mixed,
    },
    schemaOptions,
  )
    .index({ workspace: 1, key: 1 }, { unique: true })
    .index({ workspace: 1, 'embedded.model': 1 })
    .index({ agent: 1 }, { sparse: true }),
  'documents',
);

export function findDocument(workspace: string, key: string): Promise<DocumentRecord | null> {
  return Documents.findOne({ workspace, key }).lean();
}

export function findDocumentHeads(
  filter: { workspace: string } | { agent: string },
): Promise<DocumentHead[]> {
  return Documents.find(filter, { text: 0, sections: 0 }).sort({ key: 1 }).lean();
}

/** False if the key has become another document's, or if the document is no longer as in `unchanged`. */
export function saveDocument(
  { _id, ...document }: DocumentRecord,
  unchanged?: DocumentHead,
): Promise<boolean> {
  const filter = { _id, ...(unchanged && { revision: unchanged.revision, access: unchanged.access }) };
  return unlessDuplicate(Documents.replaceOne(filter, document, { upsert: true }));
}

export async function changeOwnerOfDocuments(
  ids: string[],
  { to, unlessOf }: { to: string; unlessOf: string[] },
): Promise<void> {
  await Documents.updateMany({ _id: { $in: ids }, owner: { $nin: unlessOf } }, { owner: to });
}

export async function removeDocuments(ids: string[]): Promise<void> {
  // Before, so that a crash leaves no vectors behind; after, for those that were being made.
  await removeVectorsOf(ids);
  await Documents.deleteMany({ _id: { $in: ids } });
  await removeVectorsOf(ids);
}

const dueFor = (workspace: string, model: string) => ({
  workspace,
  'embedded.model': { $ne: model },
  $or: [{ 'embeddingFault.model': { $ne: model } }, { 'embeddingFault.retryAt': { $lte: new Date() } }],
});

export async function isEmbeddingDue(workspace: string, model: string): Promise<boolean> {
  return (await Documents.exists(dueFor(workspace, model))) !== null;
}

export function findDocumentToEmbed(workspace: string, model: string): Promise<DocumentRecord | null> {
  return Documents.findOne(dueFor(workspace, model)).lean();
}

/** Replaces both. False if the document has been replaced or deleted. */
export async function noteEmbedding(
  { _id, revision }: DocumentHead,
  { embedded, embeddingFault }: Pick<DocumentHead, 'embedded' | 'embeddingFault'>,
): Promise<boolean> {
  const $unset = { ...(!embedded && { embedded: 1 }), ...(!embeddingFault && { embeddingFault: 1 }) };
  const change = { $set: { embedded, embeddingFault }, $unset };
  return (await Documents.updateOne({ _id, revision }, change)).matchedCount === 1;
}
