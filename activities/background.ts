import { cancellationSignal } from '@temporalio/activity';
import { carryOutLeftCards } from '../domain/chat/card-effects.ts';
import { sweepConversations } from '../domain/chat/deletion.ts';
import { settleExpiredHolds } from '../domain/credit/settlement.ts';
import { embedSome, startDueEmbeddings } from '../domain/knowledge/embedding.ts';
import { checkMirrors, deliverToTeams } from '../domain/msteams/delivery.ts';
import { announceRuns } from '../domain/notices/announce.ts';
import { deliverNotices } from '../domain/notices/delivery.ts';
import { sweepRehearsals } from '../domain/rehearsals/deletion.ts';
import { applyRetention, closeTerminatedRuns, reconcileRuns } from '../domain/runs/reconcile.ts';
import type { WorkerServices } from '../domain/services.ts';
import { pollOnce } from '../domain/triggers/polling/poll.ts';
import { fireSchedule, reconcileSchedules } from '../domain/triggers/schedules.ts';
import type { Recipient } from '../schemas/notices/notices.ts';
import type { Tick } from '../schemas/triggers/tick.ts';
import { guarded } from './guard.ts';
import { rehearseSome } from './rehearsal/batch.ts';

/** The activities that belong to no run. */
export function backgroundActivities(services: WorkerServices) {
  return {
    reconcile: ({ since }: { since: number }) =>
      guarded(services.log, undefined, async () => {
        const hasMore = [
          await reconcileRuns(services),
          await reconcileSchedules(services),
          await announceRuns(services),
          await checkMirrors(services),
        ].includes(true);
        await closeTerminatedRuns(services, new Date(since));
        await settleExpiredHolds();
        await startDueEmbeddings(services);
        await applyRetention(services);
        await carryOutLeftCards(services);
        await sweepConversations(services);
        await sweepRehearsals(services);
        return { type: 'done', hasMore } as const;
      }),
    poll: ({ installation }: Tick) =>
      guarded(services.log, undefined, async () => {
        return {
          type: 'done',
          hasMore: await pollOnce(services, installation, cancellationSignal()),
        } as const;
      }),
    deliverNotices: (recipient: Recipient) =>
      guarded(services.log, undefined, async () => ({ type: await deliverNotices(services, recipient) })),
    embedSections: ({ workspace }: { workspace: string }) =>
      guarded(services.log, undefined, async () => ({ type: await embedSome(services, workspace) })),
    rehearse: ({ rehearsal }: { rehearsal: string }) =>
      guarded(services.log, rehearsal, async () => ({
        type: await rehearseSome(services, rehearsal, cancellationSignal()),
      })),
    deliverToTeams: (conversation: string) =>
      guarded(services.log, undefined, async () => ({ type: await deliverToTeams(services, conversation) })),
    fireSchedule: ({ installation, now }: Tick & { now: number }) =>
      guarded(services.log, undefined, async () => {
        await fireSchedule(services, installation, now);
        return { type: 'done' } as const;
      }),
  };
}
