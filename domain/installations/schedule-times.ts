import { scheduleOf, timesOf } from '../../compiler/triggers/times.ts';
import { readInstant } from '../../compiler/values/dates.ts';
import { limits } from '../../schemas/limits.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { ScheduleTimes, TimesQuery } from '../../schemas/triggers/times.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { loadPlan } from '../../store/definitions/plans.ts';
import { invalid } from '../errors.ts';
import { ownInstallation } from './installations.ts';

const nextTimes = 10;
const longestRangeYears = 100;
const yearMs = 366 * 24 * 3600_000;

function instantOf(path: string, text: string, zone: string): number {
  // An address turns the "+" of an offset into a space.
  const read = readInstant(text.replace(/(?<=:\d\d(?:\.\d{1,9})?) (?=\d\d(:?\d\d)?$)/, '+'), zone);
  if ('problem' in read) throw invalid([{ path, message: read.problem }]);
  return read.value.toMillis();
}

/** Whether or not it is paused, so that a schedule can be checked before it is switched on. */
export async function getScheduleTimes(
  member: Member,
  key: string,
  query: TimesQuery,
): Promise<ScheduleTimes> {
  const schedule = scheduleOf((await loadPlan((await ownInstallation(member, key)).plan)).workflow);
  if (!schedule) return { items: [] };
  const from = query.from ? instantOf('from', query.from, schedule.timezone) : Date.now();
  const latest = from + longestRangeYears * yearMs;
  const to = query.to ? instantOf('to', query.to, schedule.timezone) : latest;
  if (to < from || to > latest)
    throw invalid([
      {
        path: 'to',
        message: phrase(
          `must lie after "from", by at most ${longestRangeYears} years`,
          `muss nach „from“ liegen, um höchstens ${longestRangeYears} Jahre`,
        ),
      },
    ]);

  const wanted = query.limit ?? (query.to ? Infinity : nextTimes);
  const items: string[] = [];
  for (const time of timesOf(schedule, from, to)) {
    if (items.length === limits.scheduleTimes) {
      const message = phrase(
        `makes a range of more than ${limits.scheduleTimes} times. Shorten it, or give a "limit"`,
        `ergibt einen Zeitraum mit mehr als ${limits.scheduleTimes.toLocaleString('de')} Terminen. Kürzen Sie ihn, oder geben Sie ein „limit“ an`,
      );
      throw invalid([{ path: 'to', message }]);
    }
    if (items.push(new Date(time).toISOString()) === wanted) break;
  }
  return { items };
}
