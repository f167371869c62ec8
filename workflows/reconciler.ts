import { proxyLocalActivities, sleep, workflowInfo } from '@temporalio/workflow';
import type { Activities } from '../activities/index.ts';
import { localPolicy } from './policies.ts';

const { reconcile } = proxyLocalActivities<Activities>(localPolicy);

const sweepsPerShift = 150;
const pauseMs = 2000;
/** Temporal's list of closed workflows lags behind. */
const overlapMs = 60_000;
const firstLookBackMs = 3600_000;

/** One shift of the reconciler. Gives the time up to which it has looked, for the next shift. */
export async function reconciler(): Promise<number> {
  const { lastResult } = workflowInfo();
  let lookedUntil = typeof lastResult === 'number' ? lastResult : Date.now() - firstLookBackMs;
  for (let sweep = 0; sweep < sweepsPerShift; sweep++) {
    const startedAt = Date.now();
    const result = await reconcile({ since: lookedUntil - overlapMs });
    if (result.type === 'done') lookedUntil = startedAt;
    if (result.type !== 'done' || !result.hasMore) await sleep(pauseMs);
  }
  return lookedUntil;
}
