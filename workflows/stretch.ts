import type { Skeleton, SkeletonStep } from '../schemas/definitions/plan.ts';

const mostSteps = 10;
/** A summary may have 400 bytes. */
const summaryCharacters = 80;

const summaryOf = (text: string): string => Array.from(text).slice(0, summaryCharacters).join('');

/** The plain steps that surely follow `first` share its activity, as far as its summary can name them. */
export function stretchFrom(
  first: SkeletonStep,
  { steps }: Skeleton,
): { summary: string; following: number } {
  let summary = summaryOf(first.name);
  let following = 0;
  for (let { plainNext } = first; following < mostSteps - 1; following++) {
    const next = steps.find(({ id }) => id === plainNext);
    const longer = `${summary} → ${next?.name ?? ''}`;
    if (!next || longer !== summaryOf(longer)) break;
    summary = longer;
    plainNext = next.plainNext;
  }
  return { summary, following };
}
