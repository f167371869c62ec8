import { proxyLocalActivities, workflowInfo } from '@temporalio/workflow';
import type { Activities } from '../../activities/index.ts';
import { localPolicy } from '../policies.ts';

const { doDutyRound } = proxyLocalActivities<Activities>(localPolicy);

/** This keeps the history short. A worker starts another execution for what is left then. */
const mostRounds = 200;

/**
 * The body of the relay and of every `maintenance:<duty>` workflow. A worker starts one when it sees that
 * something is due, and it ends when nothing is left. domain/maintenance/duties.ts has the work of each type.
 */
export async function duty(): Promise<void> {
  for (let round = 0; round < mostRounds; round++) {
    if ((await doDutyRound(workflowInfo().workflowType)).type !== 'more') return;
  }
}
