import { z } from 'zod';

/** What a model may draw on, by id. The content is read at run time, and what was deleted is left out. */
export const KnowledgeSources = z.object({
  documents: z.array(z.string()),
  skills: z.array(z.string()),
  globalKnowledge: z.boolean(),
});
export type KnowledgeSources = z.infer<typeof KnowledgeSources>;

export const Citation = z
  .object({
    number: z.int().describe('The model cites it as `[number]`.'),
    document: z.string().describe("The document's key."),
    title: z.string(),
    section: z.int().describe('Counted from 0.'),
    heading: z.string().optional(),
    text: z.string(),
  })
  .meta({ id: 'Citation' });
export type Citation = z.infer<typeof Citation>;
