import { proxyActivities, workflowInfo } from '@temporalio/workflow';
import type { Activities } from '../../activities/index.ts';
import { slowPolicy, slowQueueSuffix } from '../policies.ts';

/** The duty `embeddings` starts another execution for what is left then, and for what failed. */
const mostRounds = 200;

/** Gives the sections of one workspace's documents their vectors. */
export async function embedding(input: { workspace: string }): Promise<void> {
  const taskQueue = workflowInfo().taskQueue + slowQueueSuffix;
  const { embedSections } = proxyActivities<Activities>({ ...slowPolicy, taskQueue });
  for (let round = 0; round < mostRounds; round++) {
    if ((await embedSections(input)).type !== 'more') return;
  }
}
