import { activityInfo, cancellationSignal, CancelledFailure, heartbeat } from '@temporalio/activity';
import type { Logger } from 'pino';
import { isOutage } from '../domain/errors.ts';
import { DiskFull } from '../domain/storage.ts';
import type { Pause } from '../schemas/runs/execution.ts';

const heartbeatIntervalMs = 1000;
const outagePauseMs = 2000;

/** The worker has no room for the activity at present. Temporal runs it again after the pause. */
export class NoCapacity extends Error {
  constructor(readonly pause: Pause) {
    super('The worker has no capacity for this step.');
  }
}

/**
 * Sends heartbeats, turns a database outage or a lack of capacity into a pause, and keeps the text of any other error, which
 * may quote users' data, in the log and out of Temporal's history.
 */
export async function guarded<T>(
  log: Logger,
  run: string | undefined,
  work: () => Promise<T>,
): Promise<T | Pause> {
  const beating = activityInfo().isLocal ? undefined : setInterval(heartbeat, heartbeatIntervalMs);
  try {
    return await work();
  } catch (error) {
    if (error instanceof NoCapacity) return error.pause;
    if (error instanceof DiskFull) {
      log.warn({ run }, "Work waits, because the database's disk is nearly full.");
      return { type: 'sleep', ms: error.retryAfterSeconds * 1000 };
    }
    if (isOutage(error)) return { type: 'sleep', ms: outagePauseMs };
    if (cancellationSignal().aborted) throw new CancelledFailure('The activity was cancelled.');
    log.error({ run, err: error }, 'An activity failed.');
  } finally {
    clearInterval(beating);
  }
  throw new Error("The activity failed. The worker's log has the cause.");
}
