import { scheduleOf, timesOf, type Schedule } from '../../compiler/triggers/times.ts';
import {
  findInstallationById,
  findInstallationsToCheck,
  noteFired,
  setNextCheck,
  type InstallationRecord,
} from '../../store/definitions/installations.ts';
import { loadPlan } from '../../store/definitions/plans.ts';
import { doChore } from '../chores.ts';
import type { WorkerServices } from '../services.ts';
import { erasePoll } from './polling/event-files.ts';
import { pollMsOf } from './polling/listening.ts';
import { entitledOwnerOf, idempotencyKeyOf, startTriggeredRun } from './start.ts';

const schedulesPerSweep = 20;
const dayMs = 24 * 3600_000;
/** Temporal is told the times this far ahead, and told anew every day. */
const horizon = { ms: 400 * dayMs, times: 20_000 };

async function liveScheduleOf({ removed, plan }: InstallationRecord): Promise<Schedule | undefined> {
  return removed ? undefined : scheduleOf((await loadPlan(plan)).workflow);
}

/**
 * Starts a run for the latest time that is due, if any. A tick only makes this look, so one that is stale
 * or repeated starts nothing, and all that an outage held back ends in one run.
 * @param temporalNow Temporal's clock, which may be ahead of this machine's.
 */
export async function fireSchedule(services: WorkerServices, id: string, temporalNow = 0): Promise<void> {
  const installation = await findInstallationById(id);
  const schedule = installation && (await liveScheduleOf(installation));
  if (!schedule || installation.paused || !installation.firedUntil) return;
  const now = Math.max(Date.now(), temporalNow);
  let due: Date | undefined;
  for (const time of timesOf(schedule, installation.firedUntil.getTime() + 1, now + 1)) due = new Date(time);
  if (!due) return;

  if (await entitledOwnerOf(installation)) {
    const value = due.toISOString();
    await startTriggeredRun(services, installation, {
      input: { scheduled_at: value },
      fields: { scheduled_at: { value, origins: [] } },
      files: [],
      idempotencyKey: idempotencyKeyOf(installation, 'tick', value),
    });
  } else {
    services.log.warn(
      { installation: id },
      'A schedule started no run: its owner may no longer use the workflow.',
    );
  }
  await noteFired(id, due);
}

/** Brings Temporal's schedules in line with the installations. True if more is due at once. */
export async function reconcileSchedules(services: WorkerServices): Promise<boolean> {
  const due = await findInstallationsToCheck(schedulesPerSweep);
  await doChore(services.log, due, {
    name: 'Giving a schedule to Temporal',
    idOf: (installation) => installation._id,
    work: async (installation) => setNextCheck(installation, await reconcile(services, installation)),
    putOff: setNextCheck,
    atOnce: schedulesPerSweep,
  });
  return due.length === schedulesPerSweep;
}

/** Gives the time of the next check. */
async function reconcile(services: WorkerServices, installation: InstallationRecord): Promise<Date | null> {
  if (installation.listening && !installation.removed) {
    const { trigger } = (await loadPlan(installation.plan)).workflow;
    await services.schedules.putPolling(installation, pollMsOf(services, trigger), 'Polls for events');
    return new Date(Date.now() + dayMs);
  }
  await erasePoll(installation._id);
  const schedule = await liveScheduleOf(installation);
  if (!schedule) {
    await services.schedules.remove(installation);
    return null;
  }
  await services.schedules.put(
    installation,
    comingTimes(schedule),
    `${schedule.cron} in ${schedule.timezone}`,
  );
  // Temporal fires nothing for a time that passed before it heard of the schedule.
  await fireSchedule(services, installation._id);
  return new Date(Date.now() + dayMs);
}

/** With the first one beyond the horizon, so that a rare schedule is never empty. */
function comingTimes(schedule: Schedule): number[] {
  const now = Date.now();
  const times: number[] = [];
  for (const time of timesOf(schedule, now)) {
    if (times.push(time) === horizon.times || time > now + horizon.ms) break;
  }
  return times;
}
