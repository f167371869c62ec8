import { z } from 'zod';
import { fingerprint } from '../../engine/fingerprint.ts';
import { Label } from '../../schemas/definitions/names.ts';
import { DocumentText } from '../../schemas/knowledge/documents.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { findDocument, findDocumentHeads, removeDocuments } from '../../store/knowledge/documents.ts';
import { findEntries } from '../../store/knowledge/global.ts';
import { parseOrRefuse } from '../errors.ts';
import { ownerOf } from '../workspaces/access.ts';
import { storeDocument } from './documents.ts';
import { requireKnowledgeEditor, storeEntry } from './global.ts';

const Content = z.object({ title: Label, text: DocumentText });

interface Note {
  /** The same id adds once. */
  id: string;
  title: string;
  text: string;
  /** The id of an agent that the member may edit. Without one, the note joins global knowledge. */
  agent?: string;
}

export async function addNote(member: Member, { id, agent, ...given }: Note): Promise<{ key: string }> {
  const { workspace } = member;
  const mark = fingerprint([workspace, id]);
  const key = `note-${mark.slice(0, 12)}`;
  const note = { key, ...parseOrRefuse(Content, given) };
  if (agent === undefined) {
    requireKnowledgeEditor(member);
    if (!(await findEntries(workspace)).some((entry) => entry.key === key)) await storeEntry(member, note);
  } else if (!(await findDocument(workspace, key))) {
    await storeDocument(member, {
      _id: `doc_${mark}`,
      ...ownerOf(member),
      ...note,
      access: 'private',
      agent,
    });
  }
  return { key };
}

export async function removeDocumentsAddedTo(agent: string): Promise<void> {
  await removeDocuments((await findDocumentHeads({ agent })).map(({ _id }) => _id));
}
