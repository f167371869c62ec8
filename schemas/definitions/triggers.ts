import { z } from 'zod';
import { FormField } from './fields.ts';
import { Description, FieldName } from './names.ts';

const responsibility = Description.trim()
  .min(1)
  .optional()
  .describe('Which cases belong here. A model skips the others.');

export const Trigger = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('manual'), responsibility }),
  z.strictObject({ type: z.literal('form'), responsibility, fields: z.record(FieldName, FormField) }),
]);
export type Trigger = z.infer<typeof Trigger>;

/** The fields that a trigger fills. A caller's `input` fills the same. */
export function fieldsOfTrigger(trigger: Trigger): Record<string, FormField> {
  return trigger.type === 'form' ? trigger.fields : {};
}
