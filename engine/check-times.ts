import type { Waiting } from './run-state.ts';

// Each run carries the time at which the relay next compares it with Temporal.

/** To see that Temporal has heard of something that was just stored. */
export const checkSoon = (now: Date): Date => new Date(now.getTime() + 2000);

/** A parent's execution starts its children. Only at this time does the relay step in. */
export const checkIfUnstarted = (now: Date): Date => new Date(now.getTime() + 10_000);

/** To see that a run at work still has an execution. */
export const checkLater = (from: Date): Date => new Date(from.getTime() + 60_000);

export function checkAfterExpiry({ expiresAt }: Waiting): Date | null {
  return expiresAt ? checkLater(expiresAt) : null;
}
