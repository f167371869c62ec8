import { setTimeout as sleep } from 'node:timers/promises';
import { isDue, type Duty } from '../domain/duty.ts';
import { duties } from '../domain/maintenance/duties.ts';
import type { WorkerServices } from '../domain/services.ts';

/**
 * Starts each duty's workflow whenever something is due for it, until the process stops. Looking is done here
 * and not in the workflow, so that an idle Stellwerk writes nothing to Temporal.
 */
export async function watchDuties(services: WorkerServices, stopping: AbortSignal): Promise<void> {
  await Promise.all(Object.entries(duties).map(([name, duty]) => watchDuty(services, name, duty, stopping)));
}

async function watchDuty(
  services: WorkerServices,
  name: string,
  duty: Duty,
  stopping: AbortSignal,
): Promise<void> {
  let isFailing = false;
  while (!stopping.aborted) {
    try {
      if (await isDue(services, duty)) await services.background.startDuty(name);
      isFailing = false;
    } catch (error) {
      // An outage is logged once, and not at every look.
      if (!isFailing)
        services.log.warn(
          { duty: name, cause: String(error) },
          'A duty could not be started, and is tried again.',
        );
      isFailing = true;
    }
    await sleep(untilNextLook(duty), undefined, { signal: stopping }).catch(() => undefined);
  }
}

/**
 * Duties look at whole multiples of their interval, and so at the same instants. An idle process then wakes once
 * for all of them, which takes less CPU than waking for each.
 */
function untilNextLook({ everyMs }: Duty): number {
  return Math.ceil(everyMs - (performance.now() % everyMs));
}
