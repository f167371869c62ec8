import { IANAZone } from 'luxon';
import type { Workflow } from '../../schemas/definitions/workflow.ts';
import { en } from '../../schemas/phrase.ts';
import { readCron, type Cron } from './cron.ts';

export interface Schedule {
  cron: string;
  timezone: string;
}

const minuteMs = 60_000;
const hourMs = 60 * minuteMs;
const dayMs = 24 * hourMs;
/** No zone is further ahead of UTC. */
const largestOffsetMs = 14 * hourMs;
const endOfTime = Date.UTC(9999, 0);

export function scheduleOf({ trigger, timezone }: Workflow): Schedule | undefined {
  return trigger.type === 'schedule'
    ? { cron: trigger.cron, timezone: trigger.timezone ?? timezone }
    : undefined;
}

/** The instants of a published schedule in order, in milliseconds, from `from` and before `to`. */
export function* timesOf(schedule: Schedule, from: number, to = endOfTime): Generator<number, void> {
  const cron = readCron(schedule.cron);
  if ('problem' in cron) throw new Error(`The cron of a published schedule ${en(cron.problem)}.`);
  const zone = IANAZone.create(schedule.timezone);
  let found: number[] = [];
  // A day or a time on the zone's clock is held as if the zone were UTC.
  for (let day = (Math.floor(from / dayMs) - 1) * dayMs; day < to + 2 * dayMs; day += dayMs) {
    if (matchesDay(cron.value, new Date(day))) {
      found = [...new Set([...found, ...timesOnDay(cron.value, day, zone)])].sort((a, b) => a - b);
    }
    // A change at midnight can move a time past the next day's first, so the late ones wait for that day.
    const earliestOfNextDay = day + dayMs - largestOffsetMs;
    yield* found.filter((time) => time < earliestOfNextDay && time >= from && time < to);
    found = found.filter((time) => time >= earliestOfNextDay);
  }
}

function matchesDay({ months, daysOfMonth, daysOfWeek, eitherDay }: Cron, day: Date): boolean {
  const byDate = daysOfMonth.includes(day.getUTCDate());
  const byWeekday = daysOfWeek.includes(day.getUTCDay());
  return months.includes(day.getUTCMonth() + 1) && (eitherDay ? byDate || byWeekday : byDate && byWeekday);
}

function timesOnDay({ hours, minutes, keepsPace }: Cron, day: number, zone: IANAZone): number[] {
  const offsetAt = (time: number) => Math.round(zone.offset(time) * minuteMs);
  const [before, after] = [offsetAt(day - dayMs), offsetAt(day + 2 * dayMs)];
  const clockTimes = hours.flatMap((hour) =>
    minutes.map((minute) => day + hour * hourMs + minute * minuteMs),
  );
  if (before === after) return clockTimes.map((clock) => clock - before);
  return clockTimes.flatMap((clock) => {
    const instants = [clock - before, clock - after].filter((time) => time + offsetAt(time) === clock);
    // A time of day runs once: the first of two, or a skipped one as if the clocks had not yet changed.
    return keepsPace ? instants : (instants[0] ?? clock - before);
  });
}
