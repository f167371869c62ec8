import { z } from 'zod';
import { Description, Label } from './names.ts';

const FieldType = z.enum(['text', 'number', 'boolean', 'date', 'email', 'choice', 'file', 'files', 'json']);

export const Field = z.strictObject({
  type: FieldType,
  label: Label.optional(),
  description: Description.optional(),
  options: z.array(z.string().min(1).max(200)).min(1).max(1000).optional().describe('For `choice`.'),
});
export type Field = z.infer<typeof Field>;

export const FormField = Field.extend({
  required: z.boolean().default(true),
  mustBeTrue: z.boolean().optional().describe('Makes a `boolean` a consent box.'),
  multiline: z.boolean().optional().describe('Gives a `text` a box of several lines.'),
});
export type FormField = z.infer<typeof FormField>;

export const FileRef = z
  .object({ id: z.string(), name: z.string(), type: z.string(), size: z.int() })
  .meta({ id: 'File' });
export type FileRef = z.infer<typeof FileRef>;

export function holdsFiles({ type }: Field): boolean {
  return type === 'file' || type === 'files';
}
