import { z } from 'zod';
import { fingerprint } from '../../engine/fingerprint.ts';
import {
  Document,
  DocumentText,
  type DocumentSummary,
  type DocumentView,
  type SearchRequest,
  type SearchResult,
} from '../../schemas/knowledge/documents.ts';
import { limits } from '../../schemas/limits.ts';
import type { Page, PageQuery } from '../../schemas/paging.ts';
import { phrase, type Phrase } from '../../schemas/phrase.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { ownedBy, pageFrom } from '../../store/database.ts';
import { fileBytes } from '../../store/files.ts';
import { newId } from '../../store/ids.ts';
import {
  findDocument,
  findDocumentHeads,
  removeDocuments,
  saveDocument,
  type DocumentHead,
  type DocumentRecord,
} from '../../store/knowledge/documents.ts';
import { removeOtherVectors } from '../../store/knowledge/vectors.ts';
import { readDocument } from '../../tools/files/reading/read.ts';
import { invalid, notFound, parseOrRefuse, Refusal } from '../errors.ts';
import { findOwnFile } from '../files.ts';
import type { ApiServices } from '../services.ts';
import { readShaped } from '../sources/reading.ts';
import { changedMeanwhile, keyTaken, requireUnchanged } from '../sources/revisions.ts';
import { requireRoomForNewWork } from '../storage.ts';
import {
  mayEditSource,
  maySeeSource,
  ownerOf,
  requireBuilder,
  requireSourceEditor,
} from '../workspaces/access.ts';
import { audited } from '../workspaces/audit.ts';
import { loadSettings } from '../workspaces/settings.ts';
import { outsideRuns } from './embedding.ts';
import { searchDocuments } from './search/search.ts';
import { cutIntoSections } from './sections.ts';

function embeddingOf(
  { embedded, embeddingFault }: DocumentHead,
  model: string | null,
): DocumentSummary['embedding'] {
  if (!model) return undefined;
  if (embedded?.model === model) return { status: 'done' };
  return embeddingFault?.model === model
    ? { status: 'failing', problem: embeddingFault.problem }
    : { status: 'pending' };
}

/** The stored revision names the vectors, and so leaves out who may read the document. */
const revisionOf = ({ revision, access }: DocumentHead) => fingerprint([revision, access]);

async function summariser(member: Member): Promise<(document: DocumentHead) => DocumentSummary> {
  const { embeddingModel } = await loadSettings(member.workspace);
  return (document) => {
    const { key, title, access, agent, sectionCount: sections, updatedAt } = document;
    const embedding = embeddingOf(document, embeddingModel);
    return {
      key,
      title,
      access,
      agent,
      sections,
      embedding,
      mayEdit: mayEditSource(member, document),
      revision: revisionOf(document),
      updatedAt: updatedAt.toISOString(),
    };
  };
}

async function visibleDocuments(member: Member): Promise<DocumentHead[]> {
  return (await findDocumentHeads({ workspace: member.workspace })).filter((head) =>
    maySeeSource(member, head),
  );
}

async function visibleDocument(member: Member, key: string): Promise<DocumentRecord> {
  const document = await findDocument(member.workspace, key);
  if (!document || !maySeeSource(member, document))
    throw notFound(phrase(`document "${key}"`, `Das Dokument „${key}“`));
  return document;
}

export async function getDocuments(member: Member, query: PageQuery): Promise<Page<DocumentSummary>> {
  return pageFrom((await visibleDocuments(member)).map(await summariser(member)), query, ({ key }) => key);
}

export async function getDocument(member: Member, key: string): Promise<DocumentView> {
  const document = await visibleDocument(member, key);
  return { ...(await summariser(member))(document), text: document.text };
}

export async function putDocument(
  member: Member,
  key: string,
  source: string,
  revision?: string,
): Promise<DocumentSummary> {
  requireBuilder(member);
  const { access, file, ...given } = await readShaped(Document, member.workspace, key, source);
  const { name, text } =
    file === undefined ? { name: key, text: given.text ?? '' } : await readUpload(member, file);
  const title = given.title ?? name;
  const summaryOf = await summariser(member);
  const before = await findDocument(member.workspace, key);
  if (before) {
    if (!maySeeSource(member, before)) throw keyTaken(key);
    if (before.title === title && before.text === text && before.access === access) return summaryOf(before);
    requireSourceEditor(member, before);
  }
  requireUnchanged(key, revision, before ? revisionOf(before) : undefined);
  const unchanged = revision === undefined ? undefined : (before ?? undefined);
  const holder = before ?? { _id: newId('doc'), ...ownerOf(member) };
  return summaryOf(await storeDocument(member, { ...holder, key, title, access, text }, unchanged));
}

async function readUpload(member: Member, id: string): Promise<{ name: string; text: string }> {
  const refusal = (message: Phrase) => invalid([{ path: 'file', message }]);
  const file = await findOwnFile(member, id);
  if (!file)
    throw refusal(
      phrase(
        'needs the id of a file that you uploaded with POST /files',
        'braucht die ID einer Datei, die Sie hochgeladen haben',
      ),
    );
  const reading = await readDocument({ ...file, bytes: await fileBytes(id) });
  if (reading.kind === 'unreadable') throw refusal(reading.reason);
  if (reading.kind === 'image')
    throw refusal(
      phrase(
        `"${file.name}" is a picture without legible text, and only text can be searched`,
        `„${file.name}“ ist ein Bild ohne lesbaren Text, und durchsuchen lässt sich nur Text`,
      ),
    );
  const { file: text } = parseOrRefuse(z.object({ file: DocumentText }), { file: reading.text });
  return { name: file.name.slice(0, 200), text };
}

type Draft = Omit<DocumentRecord, 'revision' | 'sections' | 'sectionCount' | 'updatedAt'>;

export async function storeDocument(
  member: Member,
  draft: Draft,
  unchanged?: DocumentHead,
): Promise<DocumentRecord> {
  const { _id, key, title, text, access, agent } = draft;
  await requireRoomForNewWork(member.workspace, text.length);
  const sections = cutIntoSections(text);
  await requireRoom(draft, sections.length);
  const revision = fingerprint([title, text, sections]);
  const content = { title, text, sections, sectionCount: sections.length, revision };
  const record = { _id, ...ownedBy(draft), key, access, agent, ...content, updatedAt: new Date() };
  const details = { access, agent, sections: sections.length };
  await audited(member, { action: 'document.saved', subject: key, details }, async () => {
    if (await saveDocument(record, unchanged)) return;
    throw unchanged
      ? changedMeanwhile(key)
      : new Refusal(
          'conflict',
          phrase(
            `The key "${key}" was taken just now. Try again.`,
            `Der Schlüssel „${key}“ wurde soeben vergeben. Versuchen Sie es erneut.`,
          ),
        );
  });
  await removeOtherVectors({ document: _id, revision });
  return record;
}

async function requireRoom({ _id, workspace }: Draft, sections: number): Promise<void> {
  const { sectionsPerDocument, sectionsPerWorkspace, documentsPerWorkspace } = limits;
  if (sections > sectionsPerDocument)
    throw new Refusal(
      'too_large',
      phrase(
        `The document has ${sections} sections, and the limit is ${sectionsPerDocument}. Split it.`,
        `Das Dokument hat ${sections.toLocaleString('de')} Abschnitte, möglich sind ${sectionsPerDocument.toLocaleString('de')}. Teilen Sie es auf.`,
      ),
    );
  const others = (await findDocumentHeads({ workspace })).filter((other) => other._id !== _id);
  const total = others.reduce((sum, { sectionCount }) => sum + sectionCount, sections);
  if (others.length >= documentsPerWorkspace || total > sectionsPerWorkspace)
    throw new Refusal(
      'conflict',
      phrase(
        `A workspace holds at most ${documentsPerWorkspace} documents with ${sectionsPerWorkspace} sections. Delete some first.`,
        `Ein Arbeitsbereich fasst höchstens ${documentsPerWorkspace.toLocaleString('de')} Dokumente mit ${sectionsPerWorkspace.toLocaleString('de')} Abschnitten. Löschen Sie zuerst einige.`,
      ),
    );
}

export async function deleteDocument(member: Member, key: string): Promise<void> {
  const document = await visibleDocument(member, key);
  requireSourceEditor(member, document);
  await audited(member, { action: 'document.deleted', subject: key }, () => removeDocuments([document._id]));
}

/** The search that a model gets, for a builder to try. */
export async function trySearch(
  services: ApiServices,
  member: Member,
  { query, documents: keys, limit }: SearchRequest,
): Promise<SearchResult> {
  requireBuilder(member);
  const seen = await visibleDocuments(member);
  const unknown = keys?.find((key) => !seen.some((head) => head.key === key));
  if (unknown !== undefined) throw notFound(phrase(`document "${unknown}"`, `Das Dokument „${unknown}“`));
  const heads = seen.filter(({ key }) => keys?.includes(key) ?? true);
  return searchDocuments(services, outsideRuns(ownerOf(member)), heads, query, limit);
}
