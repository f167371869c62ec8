import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterEach, expect, test } from '@jest/globals';
import { Client } from '../support/client.ts';
import { eventually } from '../support/eventually.ts';
import { insertQueuedCopy } from '../support/history.ts';
import { embeddedServers, freePort, ProductProcess } from '../support/instance.ts';
import { loseTemporalData } from '../support/lost-temporal.ts';
import { useWorld } from '../support/world.ts';
import { inDatabase } from '../teams/people.ts';

const world = useWorld({ order: { method: 'POST', path: '/orders' } }, embeddedServers);

const order = (approval: boolean) => ({
  steps: [
    { id: 'order', kind: 'action', tool: 'erp.order', approval, fills: { booking: '{{ result.id }}' } },
  ],
});

/** Holds the reply to the next order until the returned function is called. */
function holdOrder(): () => void {
  let release = () => {};
  world.erp.on('/orders', () => new Promise((resolve) => (release = () => resolve({ body: { id: 'B-1' } }))));
  return () => release();
}

let frozen: number | undefined;
const freeze = (pid: number) => process.kill((frozen = pid), 'SIGSTOP');
function thaw(signal: NodeJS.Signals = 'SIGCONT') {
  if (frozen) process.kill(frozen, signal);
  frozen = undefined;
}
afterEach(() => thaw());

test('with Temporal down, starts, decisions and cancels are accepted, and carried out later', async () => {
  const { api, erp, instance } = world;
  const [asking, direct] = [await api.deploy(order(true)), await api.deploy(order(false))];
  const [approved, cancelled] = [await api.run(asking), await api.run(asking)];
  // A query is answered only once Temporal knows that the run waits.
  await instance.temporal.query(cancelled, 'pending');
  freeze(instance.servers.temporal.pid);

  const started = await api.start(direct);
  await api.ok('POST', `/approvals/${approved.pending[0]?.id}`, { decision: 'approve' });
  await api.ok('POST', `/runs/${cancelled.id}/cancel`);
  expect(started.status).toBe('queued');
  expect((await fetch(`${api.url}/readyz`)).status).toBe(503);

  // Every process that knew of these calls dies, so only MongoDB remembers them.
  await instance.process.end('SIGKILL');
  thaw('SIGKILL');
  await instance.boot();
  await Promise.all([api.until(started, 'completed'), api.until(approved, 'completed')]);
  await eventually('the cancel to reach Temporal', async () =>
    (await instance.history(cancelled)).includes('EXECUTION_CANCELED'),
  );
  expect(erp.requests).toHaveLength(2);
});

test('a run that the relay cannot start backs off, and the runs after it go on', async () => {
  const { api, instance } = world;
  const model = await api.run(await api.deploy({ steps: [{ id: 'end', kind: 'output', value: 1 }] }));
  const dueAt = new Date(Date.now() - 60_000);
  const broken = await insertQueuedCopy(instance, model, { plan: 'missing', checkAt: dueAt });
  const later = await Promise.all(Array.from({ length: 12 }, () => insertQueuedCopy(instance, model)));
  for (const run of later) await api.until(run, 'completed');
  const left = await inDatabase(instance, (db) =>
    db.collection<{ _id: string; checkAt: Date }>('runs').findOneAndDelete({ _id: broken.id }),
  );
  expect(Number(left?.checkAt)).toBeGreaterThan(Number(dueAt));
  expect(instance.process.output).toContain('Checking a run failed');
});

test('when Temporal loses its file, timers, waiting children and schedules are rebuilt from MongoDB', async () => {
  const { api, erp, instance } = world;
  const child = await api.deploy(order(true));
  const parent = await api.run(await api.deploy({ steps: [{ id: 'call', kind: 'call', workflow: child }] }));
  const [childRun] = (await api.ok('GET', `/runs?parent=${parent.id}`)).items;
  const scheduled = await api.deploy({ trigger: { type: 'schedule', cron: '0 3 1 1 *' }, ...order(true) });
  const hasSchedule = async () =>
    (await instance.temporal.scheduleIds()).some((id) => id.includes(scheduled));
  const pause = { id: 'pause', kind: 'wait', seconds: 4, next: 'order' };
  const sleeping = await api.start(await api.deploy({ steps: [pause, ...order(false).steps] }));
  await api.until(sleeping, 'running');
  await eventually('the schedule', hasSchedule);
  loseTemporalData(instance);

  await api.until(sleeping, 'completed');
  await eventually('the schedule to be back', hasSchedule);
  await eventually("the waiting child's execution", () => instance.history(childRun).catch(() => false));
  await api.decide(childRun);
  await api.until(parent, 'completed');
  expect(erp.requests).toHaveLength(2);
});

test('with MongoDB down, callers get 503, and a write that ends meanwhile is recorded afterwards', async () => {
  const { api, erp, instance } = world;
  const release = holdOrder();
  const key = await api.deploy(order(false));
  const run = await api.start(key);
  await eventually('the order', () => erp.requests.length);
  freeze(instance.servers.mongo.pid);
  release();

  const refused = await api.request('POST', `/workflows/${key}/runs`);
  expect([refused.status, refused.headers.get('retry-after')]).toEqual([503, '2']);
  expect((await fetch(`${api.url}/healthz`)).status).toBe(200);

  thaw('SIGKILL');
  await eventually('MongoDB', async () => (await fetch(`${api.url}/readyz`)).ok);
  expect((await api.until(run, 'completed')).fields.booking).toMatchObject({ value: 'B-1' });
  expect(erp.requests).toHaveLength(1);
});

test('SIGTERM lets a write in flight finish', async () => {
  const { api, erp, instance } = world;
  const release = holdOrder();
  const run = await api.start(await api.deploy(order(false)));
  await eventually('the order', () => erp.requests.length);
  const ended = instance.process.end('SIGTERM');
  await eventually('the API to close', () =>
    fetch(`${api.url}/healthz`).then(
      () => false,
      () => true,
    ),
  );
  release();
  expect(await ended).toBe(0);

  await instance.boot();
  expect(await api.rested(run)).toMatchObject({ status: 'completed', fields: { booking: { value: 'B-1' } } });
  expect(erp.requests).toHaveLength(1);
});

test('a worker that freezes in mid-write and wakes after its work was taken over writes once, and settles the doubt', async () => {
  const { api, erp, instance } = world;
  const { temporal } = instance.servers;
  const STELLWERK_SECRET = (
    await readFile(join(instance.environment.STELLWERK_DATA, 'secret.key'), 'utf8')
  ).trim();
  const outside = {
    TEMPORAL_ADDRESS: `127.0.0.1:${temporal.port}`,
    MONGODB_URI: instance.mongoUri,
    STELLWERK_SECRET,
  };
  const PORT = String(await freePort());
  const others = ['api', 'worker'].map(
    (role) => new ProductProcess([role], { ...instance.environment, ...outside, PORT }),
  );
  try {
    await Promise.all(others.map((other) => other.ready()));
    // Only now, or their start would use up the tool's timeout. The process that accepts a run executes it.
    const release = holdOrder();
    const run = await api.start(await api.deploy(order(false)));
    await eventually('the order', () => erp.requests.length);
    instance.process.signal('SIGSTOP');
    release();
    const otherApi = new Client(`http://127.0.0.1:${PORT}`, api.key);
    expect((await otherApi.until(run, 'interrupted')).interruption?.reason).toBe('outcome_unknown');

    instance.process.signal('SIGCONT');
    expect((await otherApi.until(run, 'completed', 80_000)).fields.booking).toMatchObject({ value: 'B-1' });
    expect(erp.requests).toHaveLength(1);
  } finally {
    instance.process.signal('SIGCONT');
    await Promise.all(others.map((other) => other.end()));
  }
}, 150_000);
