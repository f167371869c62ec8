import { z } from 'zod';
import { limits } from '../limits.ts';

export const TimesQuery = z.strictObject({
  from: z
    .string()
    .optional()
    .describe("Included; by default now. Without an offset, in the schedule's zone."),
  to: z.string().optional().describe('Not included.'),
  limit: z.coerce
    .number()
    .int()
    .min(1)
    .max(limits.scheduleTimes)
    .optional()
    .describe('Without `to`, 10 by default.'),
});
export type TimesQuery = z.infer<typeof TimesQuery>;

export const ScheduleTimes = z.object({ items: z.array(z.iso.datetime()) });
export type ScheduleTimes = z.infer<typeof ScheduleTimes>;
