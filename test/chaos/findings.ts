/** What is promised, and so what can be broken. */
export const promises = [
  'no acknowledged run lost',
  'no acknowledged decision lost',
  'run numbers without gaps',
  'one run for each start, delivery, message and time',
  'no write twice',
  'no step before all branches have ended',
  'no write without approval, or with other values',
  'every finished run has all its writes',
  'every undo once, after its write, newest first',
  'no run stuck or wrongly ended',
  'cancelled stays cancelled',
  'no crash and no unexpected answer',
  'faults overlap with work',
  'every kind of job and fault happened',
] as const;

export type PromiseName = (typeof promises)[number];

/** All that a chaos run notes on its way: broken promises, and counts for the summary. */
export class Findings {
  readonly violations: { promise: PromiseName; detail: string }[] = [];
  readonly tallies = new Map<string, Map<string, number>>();

  violate(promise: PromiseName, detail: string): void {
    const isKnown = this.violations.some((known) => known.promise === promise && known.detail === detail);
    if (!isKnown) this.violations.push({ promise, detail });
  }

  count(topic: string, kind: string, times = 1): void {
    const tally = this.tallies.get(topic) ?? new Map<string, number>();
    this.tallies.set(topic, tally.set(kind, (tally.get(kind) ?? 0) + times));
  }
}
