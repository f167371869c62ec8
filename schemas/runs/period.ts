import { z } from 'zod';
import { phrase } from '../phrase.ts';
import { saying } from '../saying.ts';

const dayMs = 24 * 3600_000;

const DayOrTime = z.union([z.iso.date(), z.iso.datetime({ offset: true })]);
const Bound = z
  .string()
  .refine(
    (text) => DayOrTime.safeParse(text).success,
    saying(
      phrase(
        'must be a day such as 2026-03-31, or a time such as 2026-03-31T08:00:00Z',
        'muss ein Tag wie 2026-03-31 oder ein Zeitpunkt wie 2026-03-31T08:00:00Z sein',
      ),
    ),
  );

/** Chooses runs by when they were started. */
export const Period = z.object({
  from: Bound.optional().describe('Only runs started at or after this time. A day counts in UTC.'),
  to: Bound.optional().describe('Only runs started at or before this time. A day counts as a whole.'),
});
export type Period = z.infer<typeof Period>;

/** The period's first and last millisecond. */
export function instantsOf({ from, to }: Period): { first?: Date; last?: Date } {
  return {
    first: from === undefined ? undefined : new Date(from),
    last: to === undefined ? undefined : new Date(Date.parse(to) + (to.includes('T') ? 0 : dayMs - 1)),
  };
}
