import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import { checkLater } from '../../engine/check-times.ts';
import { idsOfConversations, removeConversation, touchConversation } from '../../store/chat/conversations.ts';
import { findNewestReply } from '../../store/chat/replies.ts';
import { findEndedBefore, markAsDeleted, type EndedRun } from '../../store/runs/erasure.ts';
import { findRun } from '../../store/runs/runs.ts';
import type { Duty, Sweep } from '../duty.ts';
import { eraseRun, removeMarkedRuns } from '../runs/deletion.ts';
import { findUnsettledWrite } from '../runs/unsettled.ts';

const runsPerBatch = 500;
const checksAtOnce = 20;
const conversationsPerRound = 50;

/** Expired runs that stay because a write is in doubt, or for their undo. Without this, every batch would begin with them again. */
const kept = new LRUCache<string, true>({ max: 100_000, ttl: 10 * 60_000 });

const daysAgo = (days: number) => new Date(Date.now() - days * 24 * 3600_000);
const findExpired = (endedBefore: Date, count: number) =>
  findEndedBefore(endedBefore, count, [...kept.keys()]);

interface Batch {
  endedBefore: Date;
  runs: EndedRun[];
}

const isPartOfUndo = ({ undo, undoes }: EndedRun) => !!(undo ?? undoes);

/** A run and its undo run depend on each other, which a batch does not check. True if the run has to stay. */
async function eraseAlone(id: string, endedBefore: Date): Promise<boolean> {
  const run = await findRun(id);
  return !!run?.endedAt && run.endedAt < endedBefore && !(await eraseRun(run));
}

/**
 * An item is a whole batch, since removing many runs takes hardly more commands than removing one. If that
 * breaks off, the runs are marked already, and the duty `deleted-runs` removes them one by one.
 */
const expiredRuns: Sweep<Batch> = {
  name: 'Expiring runs',
  async findDue({ retentionDays }) {
    if (retentionDays === undefined) return [];
    const endedBefore = daysAgo(retentionDays);
    const runs = await findExpired(endedBefore, runsPerBatch);
    return runs.length > 0 ? [{ endedBefore, runs }] : [];
  },
  idOf: ({ runs }) => `from ${runs[0]?._id}`,
  async work({ endedBefore, runs }, { log }) {
    await pLimit(checksAtOnce).map(runs, async (run) => {
      const check = isPartOfUndo(run) ? eraseAlone(run._id, endedBefore) : findUnsettledWrite(run);
      const mustStay = await check.catch((error: unknown) => {
        log.error(
          { run: run._id, err: error },
          "An expired run's writes could not be checked, so it stays for now.",
        );
        return true;
      });
      if (mustStay) kept.set(run._id, true);
    });
    const ids = runs.filter((run) => !kept.has(run._id) && !isPartOfUndo(run)).map((run) => run._id);
    await removeMarkedRuns(await markAsDeleted(ids, endedBefore, checkLater(new Date())));
  },
  drains: true,
};

const expiredConversations: Sweep<string> = {
  name: 'Expiring a conversation',
  async findDue({ retentionDays }) {
    if (retentionDays === undefined) return [];
    const updatedAt = daysAgo(retentionDays);
    return idsOfConversations({ updatedAt }, conversationsPerRound);
  },
  idOf: String,
  // One that still has a reply gets another period.
  work: async (id) => ((await findNewestReply(id)) ? touchConversation(id) : removeConversation(id)),
  drains: true,
};

/** Removes the runs that ended more than STELLWERK_RETENTION_DAYS ago, and then the conversations that this empties. */
export const retention: Duty = { everyMs: 10_000, sweeps: [expiredRuns, expiredConversations] };
