import { z } from 'zod';
import { Json, JsonObject } from '../json.ts';
import { Phrase } from '../phrase.ts';
import { CodeStep } from './steps.ts';
import { Workflow } from './workflow.ts';

export const TryCodeRequest = z.strictObject({
  step: z.object(CodeStep.pick({ id: true, code: true, reads: true, fills: true }).shape),
  run: z
    .string()
    .min(1)
    .max(200)
    .optional()
    .describe('A run that you may see. The code reads its fields as they were before the step.'),
  values: JsonObject.default({}).describe("Fields by name. They take the place of the run's."),
  timezone: Workflow.shape.timezone,
  locale: Workflow.shape.locale,
});
export type TryCodeRequest = z.infer<typeof TryCodeRequest>;
export type CodeToTry = z.input<typeof TryCodeRequest>;

export const TriedCode = z
  .object({
    values: JsonObject.describe('What the code has read.'),
    overwritten: z
      .array(z.string())
      .describe('The fields whose value from before the step is lost. It has read their latest.'),
    fields: z
      .record(z.string(), z.union([z.object({ value: Json }), z.object({ noValue: Phrase })]))
      .describe('What it has filled. Empty if it has failed.'),
    error: z.object({ message: Phrase, line: z.int().optional() }).nullable(),
    logs: z.array(z.string()).describe('What it has given to `console.log`.'),
  })
  .meta({ id: 'TriedCode' });
export type TriedCode = z.infer<typeof TriedCode>;
