import type { Skeleton, SkeletonStep } from '../schemas/definitions/plan.ts';

const mostSteps = 10;
/** A summary may have 400 bytes. */
const summaryCharacters = 80;

const summaryOf = (text: string): string => Array.from(text).slice(0, summaryCharacters).join('');

/** The plain steps that follow `first` without a fork share its activity, as far as its summary can name them. */
export function stretchFrom(
  first: SkeletonStep,
  { steps }: Skeleton,
): { summary: string; following: number } {
  let summary = summaryOf(first.name);
  let following = 0;
  let isCertain = true;
  for (let last = first; following < mostSteps - 1; following++) {
    const next = steps.find(({ id }) => id === last.plainNext);
    // The summary is written before the steps run, and at a condition the run may end.
    const doubt: string = isCertain && last.kind === 'condition' ? 'maybe: ' : '';
    const longer = `${summary} → ${doubt}${next?.name ?? ''}`;
    if (!next || longer !== summaryOf(longer)) break;
    summary = longer;
    isCertain &&= !doubt;
    last = next;
  }
  return { summary, following };
}
