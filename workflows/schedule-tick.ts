import { continueAsNew, proxyLocalActivities, sleep, workflowInfo } from '@temporalio/workflow';
import type { Activities } from '../activities/index.ts';
import type { Tick } from '../schemas/triggers/tick.ts';
import { localPolicy } from './policies.ts';

const { fireSchedule } = proxyLocalActivities<Activities>(localPolicy);

/** Starts the run that is due and ends, so that a run which waits never holds up the next tick. */
export async function scheduleTick(tick: Tick): Promise<void> {
  for (;;) {
    const result = await fireSchedule({ ...tick, now: Date.now() });
    if (result.type !== 'sleep') return;
    await sleep(result.ms);
    if (workflowInfo().continueAsNewSuggested) await continueAsNew<typeof scheduleTick>(tick);
  }
}
