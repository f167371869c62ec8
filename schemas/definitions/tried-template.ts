import { z } from 'zod';
import { Json } from '../json.ts';
import { Phrase } from '../phrase.ts';
import { Workflow } from './workflow.ts';

export const TryTemplateRequest = z.strictObject({
  template: z.string(),
  run: z.string().min(1).max(200).describe('A run that you may see.'),
  step: z
    .string()
    .max(200)
    .optional()
    .describe('The template sees the fields as they were before this step. By default, as they are now.'),
  after: z.boolean().default(false).describe('It also sees what the step has filled, as an undo does.'),
  each: Json.optional().describe("The step's list. Its first entry is `item`."),
  timezone: Workflow.shape.timezone,
  locale: Workflow.shape.locale,
});
export type TryTemplateRequest = z.infer<typeof TryTemplateRequest>;
export type TemplateToTry = z.input<typeof TryTemplateRequest>;

export const TriedTemplate = z
  .object({
    value: Json.optional().describe('Missing if it has failed, or leaves its value out.'),
    error: Phrase.optional(),
    unknown: z.array(z.string()).describe('The names that it uses and that the run does not tell.'),
    overwritten: z
      .array(z.string())
      .describe('The fields whose earlier value is lost. It has read their latest.'),
  })
  .meta({ id: 'TriedTemplate' });
export type TriedTemplate = z.infer<typeof TriedTemplate>;
