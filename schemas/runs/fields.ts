import { z } from 'zod';
import { Json } from '../json.ts';
import { Phrase } from '../phrase.ts';
import { Evidence, Extraction, Trace } from './evidence.ts';

/** A value with the outside sources that shaped it. */
export const Sourced = z.object({ value: Json, origins: z.array(z.string()), trace: Trace.optional() });
export type Sourced = z.infer<typeof Sourced>;

/** A field of a run: a value, or the reason why it has none. */
export const FieldState = z.union([Sourced, z.object({ noValue: Phrase })]);
export type FieldState = z.infer<typeof FieldState>;

export type Fields = Record<string, FieldState>;

export const FieldView = z
  .union([
    // It comes first, so that `localize` finds it without parsing a value.
    z.object({ noValue: Phrase }),
    z.object({
      value: Json,
      external: z.boolean(),
      origins: z.array(z.string()),
      evidence: Evidence.optional().describe(
        'If an agent has filled it from a file: where Stellwerk has found it there.',
      ),
      extractions: z
        .array(Extraction)
        .optional()
        .describe('The evidence of each value that it holds or was worked out from.'),
    }),
  ])
  .meta({ id: 'FieldValue' });
export type FieldView = z.infer<typeof FieldView>;
