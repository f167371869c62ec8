import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import type { Client as TemporalClient } from '@temporalio/client';
import { eventually } from '../support/eventually.ts';
import { embeddedServers, Instance, ProductProcess } from '../support/instance.ts';
import { calls } from '../support/model.ts';
import { useWorld } from '../support/world.ts';
import { inDatabase } from '../teams/people.ts';
import { installationOf, runsOf, saying } from './support.ts';

const world = useWorld({ order: { method: 'POST', path: '/orders' } }, embeddedServers);

const minuteMs = 60_000;
const dayMs = 24 * 60 * minuteMs;
const iso = (time: number) => new Date(time).toISOString();
const nextMinute = () => (Math.floor(Date.now() / minuteMs) + 1) * minuteMs;

const scheduled = (cron: string, rest: object = {}, trigger: object = {}) => ({
  trigger: { type: 'schedule', cron, ...trigger },
  steps: saying('{{ scheduled_at }}'),
  ...rest,
});
const timesOf = async (key: string, query = ''): Promise<string[]> =>
  (await world.api.ok('GET', `${installationOf(key)}/times?${query}`)).items;
const ticksOf = async (key: string, api = world.api) =>
  (await runsOf(api, key)).map(({ input }) => input?.scheduled_at);

async function inTemporal<T>(
  work: (client: TemporalClient) => Promise<T>,
  instance = world.instance,
): Promise<T> {
  return work(await instance.temporal.client());
}

/** The ids of the Temporal schedules of a workflow, once there are as many as expected. */
function awaitSchedules(key: string, count: number, instance?: Instance): Promise<string[]> {
  const probe = async (client: TemporalClient) => {
    const ids: string[] = [];
    for await (const { scheduleId } of client.schedule.list())
      if (scheduleId.includes(`-${key}-`)) ids.push(scheduleId);
    return ids.length === count && ids;
  };
  return inTemporal((client) => eventually(`${count} schedules of ${key}`, () => probe(client)), instance);
}

/** Waits until the duty has told Temporal of every change. */
const toldToTemporal = () =>
  inDatabase(world.instance, (db) =>
    eventually(
      'Temporal to be told',
      async () => !(await db.collection('installations').findOne({ checkAt: { $lte: new Date() } })),
    ),
  );

describe('the times', () => {
  test("they are in the workflow's zone, unless the trigger has its own", async () => {
    const { api } = world;
    const berlin = await api.deploy(scheduled('30 2 * * *', { timezone: 'Europe/Berlin' }));
    const own = await api.deploy(
      scheduled('0 8 * * *', { timezone: 'Asia/Tokyo' }, { timezone: 'Europe/Berlin' }),
    );
    expect(await timesOf(berlin, 'from=2027-03-28&to=2027-03-29')).toEqual(['2027-03-28T01:30:00.000Z']);
    expect(await timesOf(berlin, 'from=2027-10-31&to=2027-11-01')).toEqual(['2027-10-31T00:30:00.000Z']);
    expect(await timesOf(own, 'from=2027-03-27T08:00:00+01:00&to=2027-03-29T06:00:00Z')).toEqual([
      '2027-03-27T07:00:00.000Z',
      '2027-03-28T06:00:00.000Z',
    ]);
  });

  test('are the next ten by default, and a range has bounds', async () => {
    const { api } = world;
    const key = await api.deploy(scheduled('0 * * * *'));
    expect([(await timesOf(key)).length, (await timesOf(key, 'limit=3')).length]).toEqual([10, 3]);
    for (const query of [
      'from=soon',
      'from=2027-02-01&to=2027-01-01',
      'from=2027-01-01&to=2030-01-01',
      'to=9000-01-01',
    ])
      expect([query, (await api.request('GET', `${installationOf(key)}/times?${query}`)).status]).toEqual([
        query,
        422,
      ]);
    await api.ok('DELETE', `/workflows/${key}`);
  });

  test('are exactly those at which Temporal will fire, through both changes of the clocks', async () => {
    const cases = [
      ['30 2 * * *', 'Europe/Berlin', 370],
      ['0 9 13 * fri', 'America/New_York', 370],
      ['15 2 * * 7', 'australia/lord_howe', 370],
      ['0 0 1,31 * *', 'Asia/Kathmandu', 370],
      ['*/30 1-3 * * sun', 'Europe/Berlin', 370],
      ['*/7 * * * *', 'Asia/Kolkata', 4],
    ] as const;
    const keys = await Promise.all(
      cases.map(([cron, timezone]) => world.api.deploy(scheduled(cron, { timezone }))),
    );
    for (const [index, [, , days]] of cases.entries()) {
      const key = keys[index] ?? '';
      const [scheduleId] = await awaitSchedules(key, 1);
      // Off the full minute, where it would matter which end of a range is included.
      const from = nextMinute() + 30_000;
      const to = from + days * dayMs;
      const [startTime, endTime] = [from, to].map((time) => ({ seconds: (time / 1000) as never }));
      const matching = await inTemporal(({ workflowService }) =>
        workflowService.listScheduleMatchingTimes({ namespace: 'default', scheduleId, startTime, endTime }),
      );
      const listed = await timesOf(key, `from=${iso(from)}&to=${iso(to)}`);
      expect(listed.length).toBeGreaterThan(10);
      expect(matching.startTime.map(({ seconds }) => iso(Number(seconds) * 1000))).toEqual(listed);
      await world.api.ok('DELETE', `/workflows/${key}`);
    }
    for (const key of keys) await awaitSchedules(key, 0);
  });
});

test('by hand it runs for now or for a given time, and its responsibility applies', async () => {
  const { api, model } = world;
  const key = await api.deploy(scheduled('0 0 29 2 *', {}, { responsibility: 'Working days only.' }));
  model.script(calls('decide', { responsible: true, reason: 'Yes.' }));
  const before = iso(Date.now());
  expect(String((await api.run(key)).output) >= before).toBe(true);
  model.script(calls('decide', { responsible: false, reason: 'A Saturday.' }));
  expect((await api.run(key, { scheduled_at: '3.4.2027' })).status).toBe('skipped');
  expect(model.toldBefore(1)).toContain('2027-04-03');
});

test('a workflow without a zone prints its time in the zone of its schedule', async () => {
  const key = await world.api.deploy({
    trigger: { type: 'schedule', cron: '0 0 29 2 *', timezone: 'Europe/Berlin' },
    steps: saying('{{ scheduled_at | date: "%F %R" }}'),
  });
  expect((await world.api.run(key, { scheduled_at: '2028-02-28T23:00:00Z' })).output).toBe(
    '2028-02-29 00:00',
  );
});

test('the example reports on an empty and on a filled register', async () => {
  const { api } = world;
  for (const key of ['scheduled-report', 'invoice-register'])
    await api.deploy(await readFile(`examples/${key}.yaml`, 'utf8'), key);
  const report = async () =>
    (await api.run('scheduled-report', { scheduled_at: '2027-03-31T22:30:00Z' })).output;
  expect(await report()).toMatch(/2027-04-01: 0, over .*0\.00/);
  for (const amount of [84.2, 15.9])
    await api.run('invoice-register', { supplier: 'Paper', number: amount, amount });
  expect(await report()).toMatch(/2027-04-01: 2, over .*100\.10/);
});

test('days of outage end in one run; a pause, another cron or lost access in none', async () => {
  const { api, instance } = world;
  // Half a day from now, so that no real tick falls into the test.
  const hour = (new Date().getUTCHours() + 12) % 24;
  const daily = scheduled(`0 ${hour} * * *`, { access: 'workspace' });
  const keys = await Promise.all([1, 2, 3, 4, 5, 6].map(() => api.deploy(daily)));
  const [missed = '', upgraded = '', paused = '', unpaused = '', changed = '', closed = ''] = keys;
  const member = await api.newMember();
  await api.ok('DELETE', installationOf(closed));
  await member.ok('PUT', installationOf(closed), {});
  await api.ok('PUT', `/workflows/${closed}`, { ...daily, access: 'private' });
  await api.ok('POST', `/workflows/${closed}/publish`);
  for (const key of [paused, unpaused]) await api.ok('PUT', installationOf(key), { paused: true });
  await toldToTemporal();

  const firedUntil = new Date(Date.now() - 5 * dayMs);
  await inDatabase(instance, (db) =>
    db.collection('installations').updateMany({ workflow: { $in: keys } }, { $set: { firedUntil } }),
  );
  await api.deploy(daily, upgraded);
  await api.deploy(scheduled(`1 ${hour} * * *`), changed);
  await api.ok('PUT', installationOf(unpaused), { paused: false });
  await toldToTemporal();
  for (const key of keys) {
    const [id = ''] = await awaitSchedules(key, 1);
    await inTemporal(async (client) => {
      const { action } = await client.schedule.getHandle(id).describe();
      const tick = (n: number) =>
        client.workflow.execute(action.workflowType, { ...action, workflowId: `${id}-${n}` });
      await Promise.all([1, 2, 3].map(tick));
    });
  }

  const latest = await timesOf(missed, `from=${iso(Date.now() - dayMs)}&limit=1`);
  expect(await Promise.all(keys.map((key) => ticksOf(key)))).toEqual([latest, latest, [], [], [], []]);
  expect(await runsOf(api, upgraded)).toMatchObject([{ version: 2 }]);
  expect(await ticksOf(closed, member)).toEqual([]);
});

test('one run a tick on version 2, through pauses, a restart and an outage of Temporal; none after deletion', async () => {
  const { api, instance } = world;
  const asking = { steps: [{ id: 'order', kind: 'action', tool: 'erp.order' }] };
  const awaitTick = (key: string, tick: number) =>
    eventually(`the tick of ${key}`, async () => (await ticksOf(key)).includes(iso(tick)), 90_000);
  await eventually('ten seconds without a tick', () => nextMinute() - Date.now() > 10_000);
  const first = nextMinute();
  const second = first + minuteMs;

  const key = await api.deploy(scheduled('* * * * *'));
  await api.deploy(scheduled('* * * * *', asking), key);
  for (const paused of [true, false, true, false, true, false])
    await api.ok('PUT', installationOf(key), { paused });
  const [deleted, paused] = [
    await api.deploy(scheduled('* * * * *')),
    await api.deploy(scheduled('* * * * *')),
  ];
  for (const each of [key, deleted, paused]) await awaitTick(each, first);
  await eventually('the run to wait', async () => (await runsOf(api, key))[0]?.status === 'waiting');

  const { pid } = instance.servers.temporal;
  process.kill(pid, 'SIGSTOP');
  let late: string;
  try {
    await api.ok('DELETE', installationOf(deleted));
    await api.ok('PUT', installationOf(paused), { paused: true });
    late = await api.deploy(scheduled('* * * * *'));
    await instance.process.end('SIGKILL');
  } finally {
    process.kill(pid, 'SIGKILL');
  }
  await instance.boot();
  for (const each of [key, late]) await awaitTick(each, second);
  for (const each of [key, late]) await api.ok('DELETE', installationOf(each));
  for (const each of [key, late, deleted]) await awaitSchedules(each, 0);

  const ticks = [iso(first), iso(second)];
  expect(await runsOf(api, key)).toMatchObject(
    ticks.map((scheduled_at) => ({ version: 2, input: { scheduled_at } })),
  );
  expect(await Promise.all([deleted, paused, late].map((each) => ticksOf(each)))).toEqual([
    [ticks[0]],
    [ticks[0]],
    [ticks[1]],
  ]);
}, 240_000);

test('a restore gives a new Temporal the schedule, paused', async () => {
  const { api, instance } = world;
  const key = await api.deploy(scheduled('0 0 29 2 *'));
  await toldToTemporal();
  const file = join(dirname(instance.environment.STELLWERK_DATA), 'backup.gz');
  const restored = await Instance.create(embeddedServers);
  try {
    expect(await new ProductProcess(['backup', file], instance.environment).exited).toBe(0);
    expect(await new ProductProcess(['restore', file], restored.environment).exited).toBe(0);
    const [id = ''] = await awaitSchedules(key, 1, await restored.boot());
    const isPaused = () =>
      inTemporal(async ({ schedule }) => (await schedule.getHandle(id).describe()).state.paused, restored);
    expect(await isPaused()).toBe(true);
    await restored.api.ok('PUT', installationOf(key), { paused: false });
    await eventually('the schedule to go on', async () => !(await isPaused()));
  } finally {
    await restored.stop();
  }
}, 150_000);
