import { applyRetention, closeTerminatedRuns, reconcileRuns } from '../domain/runs/reconcile.ts';
import type { WorkerServices } from '../domain/services.ts';
import { guarded } from './guard.ts';

/** The activities that belong to no run. */
export function backgroundActivities(services: WorkerServices) {
  return {
    reconcile: ({ since }: { since: number }) =>
      guarded(services.log, undefined, async () => {
        const hasMore = await reconcileRuns(services);
        await closeTerminatedRuns(services, new Date(since));
        await applyRetention(services);
        return { type: 'done', hasMore } as const;
      }),
  };
}
