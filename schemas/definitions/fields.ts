import { z } from 'zod';
import { limits } from '../limits.ts';
import { phrase } from '../phrase.ts';
import { saying } from '../saying.ts';
import { Description, FieldName, Label } from './names.ts';

const itemTypes = ['text', 'number', 'boolean', 'date', 'email', 'iban', 'choice', 'json'] as const;
const FieldType = z.enum([...itemTypes, 'file', 'files', 'list']);

const commonKeys = {
  label: Label.optional(),
  description: Description.optional(),
  options: z.array(z.string().min(1).max(200)).min(1).max(1000).optional().describe('For `choice`.'),
  evidence: z
    .boolean()
    .optional()
    .describe('For an agent that reads files: whether the value has to stand in them.'),
};

const formKeys = {
  required: z.boolean().default(true),
  mustBeTrue: z.boolean().optional().describe('Makes a `boolean` a consent box.'),
  multiline: z.boolean().optional().describe('Gives a `text` a box of several lines.'),
};

/** A field of each item of a list. An item is a small form, which holds no files and no further list. */
export const ItemField = z.strictObject({ type: z.enum(itemTypes), ...commonKeys, ...formKeys });
export type ItemField = z.infer<typeof ItemField>;

export const Field = z.strictObject({
  type: FieldType,
  ...commonKeys,
  items: z
    .record(FieldName, ItemField)
    .refine(
      (items) => Object.keys(items).length > 0,
      saying(phrase('must have at least one field', 'muss mindestens ein Feld haben')),
    )
    .refine(
      (items) => Object.keys(items).length <= limits.fieldsPerItem,
      saying(
        phrase(
          `must have at most ${limits.fieldsPerItem} fields`,
          `darf höchstens ${limits.fieldsPerItem} Felder haben`,
        ),
      ),
    )
    .optional()
    .describe('For `list`: the fields of each item, by name.'),
});
export type Field = z.infer<typeof Field>;

export const FormField = Field.extend(formKeys);
export type FormField = z.infer<typeof FormField>;

export const FileRef = z
  .object({
    id: z.string(),
    name: z.string(),
    type: z.string(),
    size: z.int(),
    encoding: z
      .string()
      .optional()
      .describe('The charset that its mail or upload declared, unless that is UTF-8.'),
  })
  .meta({ id: 'File' });
export type FileRef = z.infer<typeof FileRef>;

export function holdsFiles({ type }: Field): boolean {
  return type === 'file' || type === 'files';
}
