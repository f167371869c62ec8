import { cancellationSignal } from '@temporalio/activity';
import { doRound } from '../domain/duty.ts';
import { embedSome } from '../domain/knowledge/embedding.ts';
import { duties, type DutyName } from '../domain/maintenance/duties.ts';
import { deliverToTeams } from '../domain/msteams/delivery.ts';
import { deliverNotices } from '../domain/notices/delivery.ts';
import type { WorkerServices } from '../domain/services.ts';
import { pollOnce } from '../domain/triggers/polling/poll.ts';
import { fireSchedule } from '../domain/triggers/schedules.ts';
import { rehearseSome } from '../rehearsal/batch.ts';
import type { Recipient } from '../schemas/notices/notices.ts';
import type { Tick } from '../schemas/triggers/tick.ts';
import { guarded } from './guard.ts';

/** The activities that belong to no run. */
export function backgroundActivities(services: WorkerServices) {
  return {
    doDutyRound: (duty: string) =>
      guarded(services.log, undefined, async () => ({
        type: await doRound(services, duties[duty as DutyName]),
      })),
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
