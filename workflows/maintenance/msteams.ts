import { proxyActivities, workflowInfo } from '@temporalio/workflow';
import type { Activities } from '../../activities/index.ts';
import { slowPolicy, slowQueueSuffix } from '../policies.ts';

/** Most replies end within these. After them, the duty `teams` starts another execution at each change. */
const mostRounds = 15;

/** Brings Teams up to date with one conversation. */
export async function msTeams(conversation: string): Promise<void> {
  const taskQueue = workflowInfo().taskQueue + slowQueueSuffix;
  const { deliverToTeams } = proxyActivities<Activities>({ ...slowPolicy, taskQueue });
  for (let round = 0; round < mostRounds; round++) {
    if ((await deliverToTeams(conversation)).type !== 'working') return;
  }
}
