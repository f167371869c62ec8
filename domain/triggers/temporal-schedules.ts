import {
  MONTHS,
  ScheduleNotFoundError,
  type CalendarSpec,
  type Client,
  type ScheduleSpec,
} from '@temporalio/client';
import { fingerprint } from '../../engine/fingerprint.ts';
import type { Tick } from '../../schemas/triggers/tick.ts';
import type { InstallationRecord } from '../../store/definitions/installations.ts';
import { bounded } from '../temporal-calls.ts';

/** The one Temporal schedule of each installation. Every call is safe to repeat. */
export class TemporalSchedules {
  constructor(
    private readonly client: Client,
    private readonly taskQueue: string,
  ) {}

  /**
   * Temporal gets instants and not the cron, which it would read otherwise: it needs both day fields to
   * match, drops a time that the clocks skip, and fires twice at one that they repeat.
   */
  put(installation: InstallationRecord, times: number[], note: string): Promise<void> {
    return this.save(installation, 'scheduleTick', { calendars: calendarsOf(times) }, note);
  }

  /** Polls once right away, too. The offset spreads the polls of all installations over the interval. */
  async putPolling(installation: InstallationRecord, everyMs: number, note: string): Promise<void> {
    const offset = (parseInt(fingerprint(installation._id).slice(0, 8), 16) % (everyMs / 1000)) * 1000;
    await this.save(installation, 'pollTick', { intervals: [{ every: everyMs, offset }] }, note);
    if (installation.paused) return;
    await bounded(this.client, () =>
      this.client.schedule.getHandle(this.idOf(installation)).trigger('BUFFER_ONE'),
    );
  }

  private async save(
    installation: InstallationRecord,
    workflowType: string,
    spec: ScheduleSpec,
    note: string,
  ) {
    const scheduleId = this.idOf(installation);
    const tick: Tick = { installation: installation._id };
    const schedule = {
      spec,
      // After an outage two ticks are enough, since each starts only what is still due.
      policies: { overlap: 'BUFFER_ONE', catchupWindow: spec.intervals ? '1 minute' : '365 days' } as const,
      state: { paused: installation.paused, note },
      action: {
        type: 'startWorkflow' as const,
        workflowType,
        workflowId: scheduleId,
        taskQueue: this.taskQueue,
        args: [tick],
      },
    };
    if (await this.ifPresent(() => this.client.schedule.getHandle(scheduleId).update(() => schedule))) return;
    await bounded(this.client, () => this.client.schedule.create({ scheduleId, ...schedule }));
  }

  async remove(installation: InstallationRecord): Promise<void> {
    await this.ifPresent(() => this.client.schedule.getHandle(this.idOf(installation)).delete());
  }

  private idOf({ _id, workflow }: InstallationRecord): string {
    return `${this.taskQueue}-${workflow}-${fingerprint(_id)}`;
  }

  /** False if there is no such schedule. */
  private ifPresent(call: () => Promise<void>): Promise<boolean> {
    return bounded(this.client, call).then(
      () => true,
      (error: unknown) => {
        if (error instanceof ScheduleNotFoundError) return false;
        throw error;
      },
    );
  }
}

type Unit = 'minute' | 'hour' | 'dayOfMonth' | 'month' | 'year';
type Calendar = Record<Unit, number[]>;

/** Calendars in UTC that match exactly these instants, and few of them. */
function calendarsOf(times: number[]): CalendarSpec[] {
  const single = times.map((time): Calendar => {
    const date = new Date(time);
    return {
      minute: [date.getUTCMinutes()],
      hour: [date.getUTCHours()],
      dayOfMonth: [date.getUTCDate()],
      month: [date.getUTCMonth()],
      year: [date.getUTCFullYear()],
    };
  });
  return (['minute', 'hour', 'dayOfMonth', 'month'] as const)
    .reduce(joinAlong, single)
    .map((calendar) => ({ ...calendar, month: MONTHS.filter((_, index) => calendar.month.includes(index)) }));
}

/** Joins the calendars that differ only in `unit`. */
function joinAlong(calendars: Calendar[], unit: Unit): Calendar[] {
  const joined = new Map<string, Calendar>();
  for (const calendar of calendars) {
    const rest = JSON.stringify({ ...calendar, [unit]: null });
    joined.set(rest, { ...calendar, [unit]: [...(joined.get(rest)?.[unit] ?? []), ...calendar[unit]] });
  }
  return [...joined.values()];
}
