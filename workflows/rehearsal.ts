import { proxyActivities, sleep, workflowInfo } from '@temporalio/workflow';
import type { Activities } from '../activities/index.ts';
import { slowPolicy, slowQueueSuffix } from './policies.ts';

/** The duty `rehearsals` starts another execution for what is left then, and for what failed. */
const mostRounds = 200;

/** Works off the items of one rehearsal, on the queue where it holds up no run's short steps. */
export async function rehearsal(input: { rehearsal: string }): Promise<void> {
  const taskQueue = workflowInfo().taskQueue + slowQueueSuffix;
  const { rehearse } = proxyActivities<Activities>({ ...slowPolicy, taskQueue });
  for (let round = 0; round < mostRounds; round++) {
    const result = await rehearse(input);
    if (result.type === 'done') return;
    if (result.type === 'sleep') await sleep(result.ms);
  }
}
