import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from '@temporalio/client';
import type { NativeConnection } from '@temporalio/worker';
import type { EagerStarts } from '../domain/eager-starts.ts';
import { whenNotSending } from '../domain/ports/tools.ts';
import type { WorkerServices } from '../domain/services.ts';
import { checkAllSchedulesNow } from '../store/definitions/installations.ts';
import { watchDuties } from './duty-watch.ts';
import { removeScheduleOfFormat2 } from './format-2-schedule.ts';
import type { Lifetime } from './lifetime.ts';
import { moveOpenRuns } from './move-open-runs.ts';
import { rebuildIfTemporalIsNew, watchTemporal } from './temporal-watch.ts';
import { startWorkers } from './temporal-workers.ts';

interface Temporal {
  client: Client;
  connection: NativeConnection;
  namespace: string;
  taskQueue: string;
  eagerStarts: EagerStarts;
}

/** How long the start of the process waits for the move of open runs. */
const longestWaitForMoveMs = 10_000;

/**
 * Has this process take work from Temporal and look after the duties.
 *
 * After an upgrade, the open runs have to be moved first, which takes minutes if there are thousands. In that case
 * this returns before the workers have started, so that the process can accept runs and decisions meanwhile.
 */
export async function startWorkerRole(
  services: WorkerServices,
  { client, eagerStarts, ...server }: Temporal,
  lifetime: Lifetime,
): Promise<void> {
  const { stopping } = lifetime;
  await removeScheduleOfFormat2(client, server.taskQueue);
  const moved = moveOpenRuns(services, client, server.taskQueue, stopping);
  const started = moved.then(() => (stopping.aborted ? undefined : startWorkers(services, server)));
  lifetime.atEnd(async () => {
    const workers = await started;
    await eagerStarts.close();
    await workers?.stop();
    await whenNotSending();
  });
  const working = started.then(async (workers) => {
    if (!workers) return;
    eagerStarts.open();
    lifetime.watch(workers.finished);
    // Temporal may be another server than the one that had the schedules at the last start.
    await checkAllSchedulesNow();
    await rebuildIfTemporalIsNew(client, services.log);
    lifetime.watch(watchTemporal(client, services.log, stopping));
    lifetime.watch(watchDuties(services, stopping));
  });

  // A move that fails is over too, and `working` then throws its error.
  const isMoveOver = await Promise.race([
    Promise.allSettled([moved]).then(() => true),
    sleep(longestWaitForMoveMs, false, { ref: false }),
  ]);
  if (isMoveOver) return working;
  services.log.warn('Open runs are still being moved. This process does no steps until all are moved.');
  lifetime.watch(working);
}
