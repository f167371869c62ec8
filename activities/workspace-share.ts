import { randomInt } from 'node:crypto';
import { activityInfo } from '@temporalio/activity';
import { Places } from '../capacity/places.ts';
import { Paused, type ActiveStep } from '../domain/runs/active-step.ts';

/** How many model calls and slow tool calls one worker makes at a time. One workspace gets at most half. */
export const slowCallsAtOnce = 1000;

/**
 * A regular activity holds one of the worker's slots for as long as its service takes. Once a workspace has its
 * share, its further steps sleep on a timer of Temporal's, where they hold nothing, and then try again.
 */
export function withinWorkspaceShare() {
  const places = new Places({ inAll: slowCallsAtOnce });
  return async <T>(step: ActiveStep, work: (step: ActiveStep) => Promise<T>): Promise<T> => {
    if (activityInfo().isLocal) return work(step);
    const leave = places.take(step.run.workspace);
    // The time varies, so that a burst does not come back all at once.
    if (!leave) throw new Paused({ type: 'sleep', ms: randomInt(2000, 10_000) });
    try {
      return await work(step);
    } finally {
      leave();
    }
  };
}
