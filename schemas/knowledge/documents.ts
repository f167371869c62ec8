import { z } from 'zod';
import { Key, Label } from '../definitions/names.ts';
import { limits } from '../limits.ts';
import { Phrase, phrase } from '../phrase.ts';
import { saying } from '../saying.ts';
import { Citation } from './sources.ts';
import { prose } from './text.ts';

const Access = z.enum(['private', 'workspace']);

export const DocumentText = prose(limits.documentCharacters);

export const Document = z
  .strictObject({
    kind: z.literal('document').optional().describe('Tells `stellwerk apply` what a file holds.'),
    key: Key,
    title: Label.optional().describe("By default the file's name, or the key."),
    access: Access.default('private').describe('`workspace` lets all builders read and attach it.'),
    text: DocumentText.optional(),
    file: z.string().trim().min(1).optional().describe('The id of an upload, whose text is taken.'),
  })
  .refine(
    ({ text, file }) => (text === undefined) !== (file === undefined),
    saying(
      phrase('A document needs either "text" or "file"', 'Ein Dokument braucht entweder „text“ oder „file“'),
    ),
  )
  .meta({ id: 'Document' });
export type Document = z.infer<typeof Document>;

export const DocumentSummary = z
  .object({
    key: z.string(),
    title: z.string(),
    access: Access,
    agent: z.string().optional().describe('The id of the agent to which it was added in a conversation.'),
    sections: z.int(),
    embedding: z
      .object({
        status: z.enum(['pending', 'done', 'failing']),
        problem: Phrase.optional(),
      })
      .optional()
      .describe('Present if the workspace has an embedding model.'),
    mayEdit: z.boolean(),
    revision: z.string().describe('For `?revision=` when it is saved again.'),
    updatedAt: z.iso.datetime(),
  })
  .meta({ id: 'DocumentSummary' });
export type DocumentSummary = z.infer<typeof DocumentSummary>;

export const DocumentView = DocumentSummary.extend({ text: z.string() }).meta({ id: 'DocumentView' });
export type DocumentView = z.infer<typeof DocumentView>;

export const SearchRequest = z.strictObject({
  query: z.string().trim().min(1).max(limits.queryCharacters),
  documents: z
    .array(Key)
    .max(limits.documentsPerWorkspace)
    .optional()
    .describe('By default all that you see.'),
  limit: z.int().min(1).max(limits.sectionsPerSearch).default(limits.sectionsFound),
});
export type SearchRequest = z.infer<typeof SearchRequest>;

export const SearchResult = z
  .object({
    items: z.array(Citation.omit({ number: true })).describe('The best first.'),
    mode: z.enum(['words', 'hybrid']),
    notice: Phrase.optional().describe('Why the embedding model was not used, or not for all documents.'),
  })
  .meta({ id: 'SearchResult' });
export type SearchResult = z.infer<typeof SearchResult>;
