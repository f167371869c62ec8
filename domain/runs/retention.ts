import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import { findEndedBefore, markAsDeleted } from '../../store/runs/erasure.ts';
import { removeEntriesBefore } from '../../store/workspaces/audit.ts';
import { findUnsettledWrite } from '../calls/unsettled.ts';
import type { WorkerServices } from '../services.ts';
import { removeMarkedRuns } from './deletion.ts';
import { checkLater } from './follow-up.ts';

const runsPerSweep = 500;
const checksAtOnce = 20;

/** Expired runs that stay because of a write in doubt. Without this, every sweep would begin with them again. */
const kept = new LRUCache<string, true>({ max: 100_000, ttl: 10 * 60_000 });

const daysAgo = (days: number) => new Date(Date.now() - days * 24 * 3600_000);

/** True if more is due at once. Should the removal break off, the reconciler finishes it run by run. */
export async function expireRuns({ retentionDays }: WorkerServices): Promise<boolean> {
  if (retentionDays === undefined) return false;
  const time = daysAgo(retentionDays);
  const expired = await findEndedBefore(time, runsPerSweep, [...kept.keys()]);
  if (expired.length === 0) return false;
  await pLimit(checksAtOnce).map(expired, async (run) => {
    if (await findUnsettledWrite(run)) kept.set(run._id, true);
  });
  const ids = expired.map((run) => run._id).filter((id) => !kept.has(id));
  await removeMarkedRuns(await markAsDeleted(ids, time, checkLater()));
  return expired.length === runsPerSweep;
}

export async function expireAuditEntries({ auditDays }: WorkerServices): Promise<void> {
  if (auditDays !== undefined) await removeEntriesBefore(daysAgo(auditDays));
}
