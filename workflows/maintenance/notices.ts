import { proxyActivities, sleep, workflowInfo } from '@temporalio/workflow';
import type { Activities } from '../../activities/index.ts';
import type { Recipient } from '../../schemas/notices/notices.ts';
import { slowPolicy, slowQueueSuffix } from '../policies.ts';

/** The duty `notices` starts another execution for what is left then. */
const mostRounds = 200;
const firstPauseMs = 2000;
const longestPauseMs = 5 * 60_000;

/**
 * Delivers one member's notices on one channel until none is left. The pauses grow, so that a burst
 * ends in a few mails, and a server that is down is not hammered.
 */
export async function notices(recipient: Recipient): Promise<void> {
  const taskQueue = workflowInfo().taskQueue + slowQueueSuffix;
  const { deliverNotices } = proxyActivities<Activities>({ ...slowPolicy, taskQueue });
  for (let round = 0, pauseMs = firstPauseMs; round < mostRounds; round++) {
    const { type } = await deliverNotices(recipient);
    if (type === 'nothing') return;
    if (type === 'more') continue;
    await sleep(pauseMs);
    pauseMs = Math.min(pauseMs * 2, longestPauseMs);
  }
}
