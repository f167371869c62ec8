import { z } from 'zod';
import { Json } from '../json.ts';
import { StepId } from './names.ts';

export const Operator = z.enum([
  'eq',
  'ne',
  'gt',
  'gte',
  'lt',
  'lte',
  'contains',
  'not_contains',
  'starts_with',
  'ends_with',
  'in',
  'empty',
  'not_empty',
]);
export type Operator = z.infer<typeof Operator>;

/** One object and not a union, so that a mistake is reported at its key. The compiler checks the mix. */
export const Test = z
  .strictObject({
    field: z.string().min(1).max(500).optional().describe('A field, or a dotted path into one.'),
    op: Operator.optional(),
    value: Json.optional().describe('What to compare with. May be a template.'),
    get all() {
      return z.array(Test).min(1).max(100).optional();
    },
    get any() {
      return z.array(Test).min(1).max(100).optional();
    },
  })
  .meta({ id: 'Test' });
export type Test = z.infer<typeof Test>;

export const Rule = z.strictObject({ ...Test.shape, next: StepId });
export type Rule = z.infer<typeof Rule>;
