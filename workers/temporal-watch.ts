import { setTimeout as sleep } from 'node:timers/promises';
import type { CommonServices } from '../domain/services.ts';
import { checkAllSchedulesNow } from '../store/definitions/installations.ts';
import { checkAllOpenRunsNow } from '../store/runs/runs.ts';

const lookEveryMs = 10_000;

type Services = Pick<CommonServices, 'executions' | 'log'>;

/**
 * A Temporal without the reconciler's schedule is new, or has lost its data, and so knows no run or schedule
 * either. They are marked as due, and the reconciler rebuilds them from MongoDB. Its schedule is made last, so
 * that a crash in between leads here again.
 */
export async function ensureReconciler({ executions, log }: Services): Promise<void> {
  if (await executions.hasReconciler()) return;
  const runs = await checkAllOpenRunsNow();
  await checkAllSchedulesNow();
  if (runs > 0)
    log.warn({ runs }, 'Temporal has lost its data. Open runs and schedules are rebuilt from MongoDB.');
  await executions.scheduleReconciler();
}

/** The reconciler lives in Temporal and cannot notice its own loss, so each worker looks after it. */
export async function watchTemporal(services: Services, stopping: AbortSignal): Promise<void> {
  while (await sleep(lookEveryMs, true, { signal: stopping }).catch(() => false)) {
    await ensureReconciler(services).catch((error: unknown) => {
      services.log.warn({ cause: String(error) }, "The reconciler's schedule could not be checked.");
    });
  }
}
