import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { DateTime } from 'luxon';
import { readCron } from '../../compiler/triggers/cron.ts';
import { timesOf } from '../../compiler/triggers/times.ts';

function times(cron: string, timezone: string, from: string, to: string): string[] {
  const found = timesOf({ cron, timezone }, Date.parse(from), Date.parse(to));
  return [...found].map((time) => new Date(time).toISOString().slice(5, 16));
}

describe('the days of a cron, in October 2027', () => {
  test.each([
    ['0 0 13 * fri', [1, 8, 13, 15, 22, 29]],
    ['0 0 13 * *', [13]],
    ['0 0 * * 0', [3, 10, 17, 24, 31]],
    ['0 0 * * 7', [3, 10, 17, 24, 31]],
    ['0 0 * * 0,7,SUN', [3, 10, 17, 24, 31]],
    ['0 0 * Oct sat-sun', [2, 3, 9, 10, 16, 17, 23, 24, 30, 31]],
    ['0 0 */10 * *', [1, 11, 21, 31]],
    ['0 0 */2 * mon', [11, 25]],
    ['0 0 1-9/4,5 sep-nov *', [1, 5, 9]],
    ['0 0 * nov *', []],
    [' 00\t00  02 10 * ', [2]],
    ['@monthly', [1]],
  ])('%j', (cron, days) => {
    expect(times(cron, 'UTC', '2027-10-01', '2027-11-01').map((time) => Number(time.slice(3, 5)))).toEqual(
      days,
    );
  });
});

test.each([
  ['0 0 8 * * *', /five fields and has 6/],
  ['', /has 0/],
  ['@reboot', /five fields/],
  ['60 * * * *', /"60" is no minute/],
  ['0 22-6 * * *', /"22-6" is no hour.*rising range/],
  ['*/0 * * * *', /no minute/],
  ['0 0 L * *', /no day of month/],
  ['0 0 1,,2 * *', /no day of month/],
  ['0 0 * * 1#2', /no day of week/],
  ['0 0 * mai *', /no month/],
  ['0 0 30 2 *', /never fires.*day 30/],
  ['0 0 31 apr,jun *', /never fires/],
  ['*/90 * * * *', /would not keep that pace/],
])('%j is refused with the cause', (cron, cause) => {
  expect(readCron(cron)).toEqual({ problem: { en: expect.stringMatching(cause), de: expect.any(String) } });
});

test('rare days are found', () => {
  expect(times('0 0 29 2 *', 'UTC', '2097-01-01', '2105-01-01')).toEqual(['02-29T00:00']);
  expect(times('0 0 30 2 mon', 'UTC', '2027-01-01', '2028-01-01')).toHaveLength(4);
});

describe('when the clocks change', () => {
  test('a daily time runs once on each day', () => {
    const berlin = (cron: string, from: string, to: string) => times(cron, 'Europe/Berlin', from, to);
    expect(berlin('30 2 * * *', '2027-03-27', '2027-03-30')).toEqual([
      '03-27T01:30',
      '03-28T01:30',
      '03-29T00:30',
    ]);
    expect(berlin('30 2 * * *', '2027-10-30', '2027-11-02')).toEqual([
      '10-30T00:30',
      '10-31T00:30',
      '11-01T01:30',
    ]);
    expect(berlin('0 8 * * *', '2027-03-27', '2027-03-29')).toEqual(['03-27T07:00', '03-28T06:00']);
  });

  test.each(['* * * * *', '*/15 * * * *', '30 * * * *', '30 0-23 * * *', '*/20 0-6 * * *'])(
    '%j keeps its pace',
    (cron) => {
      for (const day of ['2027-03-28', '2027-10-31']) {
        const range = [`${day}T00:00Z`, `${day}T04:00Z`] as const;
        expect(times(cron, 'Europe/Berlin', ...range)).toEqual(times(cron, 'UTC', ...range));
      }
    },
  );

  test('any daily time runs once a day in any zone, wherever a range is cut', () => {
    const zones = [
      'America/New_York',
      'America/Santiago',
      'America/Havana',
      'America/Nuuk',
      'Australia/Lord_Howe',
      'Pacific/Chatham',
      'Africa/Casablanca',
      'Antarctica/Troll',
    ];
    const daily = fc.record({
      zone: fc.constantFrom(...zones),
      hour: fc.constantFrom(0, 1, 2, 3, 23),
      minute: fc.integer({ min: 0, max: 59 }),
      share: fc.double({ min: 0, max: 1, noNaN: true }),
    });
    const property = fc.property(daily, ({ zone, hour, minute, share }) => {
      const schedule = { cron: `${minute} ${hour} * * *`, timezone: zone };
      const [from = 0, to = 0] = [2027, 2028].map((year) =>
        DateTime.fromObject({ year }, { zone }).toMillis(),
      );
      const cut = Math.round(from + share * (to - from));
      const year = [...timesOf(schedule, from, to)];
      expect(new Set(year).size).toBe(365);
      expect([...timesOf(schedule, from, cut), ...timesOf(schedule, cut, to)]).toEqual(year);
    });
    fc.assert(property, { seed: 10, numRuns: 40 });
  });
});
