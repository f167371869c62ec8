import type { ActivityOptions, LocalActivityOptions } from '@temporalio/workflow';

/**
 * Temporal retries only what was cut off or hit a bug. A service's failure and a database outage come
 * back as results, and are waited out in the open.
 */
const retry = { initialInterval: '200 ms', maximumInterval: '2 s', maximumAttempts: 10 } as const;

export const localPolicy: LocalActivityOptions = { startToCloseTimeout: '5 minutes', retry };

/** The heartbeat, and not the long timeout, is what notices a dead worker. */
export const slowPolicy: ActivityOptions = { startToCloseTimeout: '1 hour', heartbeatTimeout: '10 s', retry };

export const slowQueueSuffix = '-slow';

/** Local activities do not update the history's length until their workflow task ends, so they are counted. */
export const activitiesPerExecution = 500;

/**
 * A wait without a deadline gets a timer too, because only a timer shows in the history what is awaited and for
 * how long. When it fires, the run finds that it still has to wait, and sets another.
 */
export const openEndedWaitMs = 30 * 24 * 3600_000;
