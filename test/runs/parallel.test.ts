import { afterEach, expect, test } from '@jest/globals';
import { watchRun } from '../../client/runs.ts';
import type { JournalEntry, Run } from '../../schemas/runs/run.ts';
import { call, form, get, output, post, publish, tools, valueOf } from '../children/support.ts';
import { order, parallel, set } from '../engine/parallel/support.ts';
import { eventually } from '../support/eventually.ts';
import { ProductProcess } from '../support/instance.ts';
import { signed } from '../support/signals.ts';
import { openTerminal } from '../support/terminal.ts';
import { cancelOpenRuns, useWorld } from '../support/world.ts';
import { inDatabase } from '../teams/people.ts';

// What branches need of the API, Temporal and MongoDB. Their logic is tested in test/engine/parallel.

const world = useWorld({
  ...tools,
  ship: { method: 'POST', path: '/shipments', idempotencyHeader: 'Idempotency-Key' },
});
afterEach(() => cancelOpenRuns(world.api));

const asks = { approval: true };
const ordered = () => world.erp.received('/orders').map(({ json }) => json?.what);
const pathOf = ({ steps }: Run) => steps.map(({ id, branch = '', status }) => `${branch}/${id} ${status}`);
const itemsOf = async (path: string) => (await world.api.ok('GET', path)).items;

async function command(...args: string[]): Promise<string> {
  const { url, key } = world.api;
  const process = new ProductProcess(args, { STELLWERK_URL: url, STELLWERK_ADMIN_KEY: key });
  await process.exited;
  return process.output;
}

test('a run and its branches are one run to the API, to signals and to the audit log', async () => {
  const { api, instance } = world;
  const key = await api.deploy({
    steps: [
      parallel(['desk', 'inner'], { next: 'done' }),
      order('desk', { ...asks, name: 'Order a desk' }),
      parallel(['laptop', 'sub'], { id: 'inner' }),
      order('laptop', asks),
      call(await publish(api, { steps: [output('called')] })),
      output('{{ got }} in {{ run.number }}'),
    ],
  });
  const run = await api.run(key);
  expect(pathOf(run)).toEqual([
    '/all waiting',
    'desk/desk waiting',
    'inner/inner waiting',
    'laptop/laptop waiting',
    'sub/sub completed',
  ]);
  const place = { run: run.id, workflow: key, number: 1 };
  expect(run).toMatchObject({
    status: 'waiting',
    pending: [
      { ...place, step: 'desk' },
      { ...place, step: 'laptop' },
    ],
  });
  expect(await itemsOf('/inbox')).toMatchObject([place, place]);
  expect([valueOf(run, 'got'), run.children.length]).toEqual(['called', 1]);
  expect(await itemsOf(`/runs?parent=${run.id}`)).toMatchObject([
    { id: run.children[0]!.id, parent: run.id },
  ]);

  const [desk, laptop] = run.pending.map(({ id }) => id);
  expect(await instance.temporal.query(run, 'pending')).toEqual([desk, laptop]);
  await instance.temporal.signal(run, 'approval', signed(laptop, { decision: 'approve' }));
  await eventually('the signal to count', () => ordered().length > 0);
  const settled = await api.ok('POST', `/approvals/${desk}?wait=60`, { decision: 'approve' });
  expect(settled).toEqual({ id: desk, run: run.id, status: 'approved' });
  expect([(await get(api, run.id)).output, ordered()]).toEqual(['called in 1', ['laptop', 'desk']]);

  const journal: JournalEntry[] = await itemsOf(`/runs/${run.id}/journal`);
  expect(journal.filter(({ type }) => type === 'write').map((entry) => entry.key)).toEqual([
    'laptop/1/call',
    'desk/1/call',
  ]);
  const audit: { action: string; subject: string }[] = await itemsOf('/audit');
  expect(audit.filter(({ action }) => action === 'approval.approved').map(({ subject }) => subject)).toEqual([
    run.id,
    run.id,
  ]);
  expect(await itemsOf(`/runs?workflow=${key}`)).toMatchObject([{ id: run.id }]);
  expect(await command('runs', run.id)).toContain('[desk] Order a desk');

  const rehearsal = await api.ok('POST', `/workflows/${key}/rehearsals?wait=60`, {});
  expect(rehearsal).toMatchObject({ total: 1, items: [{ run: run.id, verdict: 'same' }] });

  const history = await instance.plainHistory(run);
  expect(history).toContain('Run 1, branch Order a desk');
  const branch = [...history.matchAll(/run_[a-z0-9]+/g)].map(([id]) => id).find((id) => id !== run.id)!;
  expect((await get(api, branch)).id).toBe(run.id);
  await api.ok('DELETE', `/runs/${run.id}`);
  const left = await inDatabase(instance, (db) => db.collection('runs').countDocuments({ workflow: key }));
  expect(left).toBe(0);
  expect((await api.run(key)).number).toBe(2);
});

test('branches write at the same time, once each, although the process is killed in the middle', async () => {
  const { instance, erp } = world;
  erp.on('/shipments', (_request, count) => (count <= 2 ? 'hold' : { body: { id: 'sent' } }));
  const ship = (id: string) => order(id, { tool: 'erp.ship' });
  const steps = [
    parallel(['desk', 'laptop'], { next: 'badge' }),
    ship('desk'),
    ship('laptop'),
    order('badge'),
  ];
  const started = await world.api.start(await world.api.deploy({ steps }));
  await eventually('both writes to be under way', () => erp.received('/shipments').length === 2);
  await instance.restart('SIGKILL');
  const run = await world.api.until(started, 'completed', 60_000);
  const keys = new Set(erp.received('/shipments').map(({ headers }) => headers['idempotency-key']));
  expect([keys.size, ordered(), valueOf(run, 'desk'), valueOf(run, 'laptop')]).toEqual([
    2,
    ['badge'],
    'sent',
    'sent',
  ]);
});

test('a retry lists the failed branch again, and the others only once', async () => {
  const { api, erp } = world;
  erp.on('/orders', (_request, count) => (count === 1 ? { status: 400 } : {}));
  const steps = [parallel(['laptop', 'note']), order('laptop', { fills: {} }), set('note', { note: 'kept' })];
  const failed = await api.run(await api.deploy({ steps }));
  expect([failed.error?.step, valueOf(failed, 'note')]).toEqual(['all', 'kept']);
  expect(pathOf(await post(api, failed, 'retry'))).toEqual([
    '/all failed',
    'laptop/laptop failed',
    'note/note completed',
    '/all completed',
    'laptop/laptop completed',
  ]);
});

test('the stream of a run tells of a step in a branch while the run itself stands still', async () => {
  const { api, erp } = world;
  const answers: (() => void)[] = [];
  erp.on('/notes', () => new Promise((resolve) => answers.push(() => resolve({}))));
  const note = (id: string, next?: string) => order(id, { tool: 'erp.note', fills: {}, next });
  const run = await api.start(
    await api.deploy({ steps: [parallel(['first']), note('first', 'second'), note('second')] }),
  );
  await eventually('the first write', () => answers.length === 1);
  const watch = { stop: AbortSignal.timeout(20_000), needsWhole: () => false };
  const seen: string[] = [];
  for await (const event of watchRun(openTerminal(api).context.api, run.id, watch)) {
    if (event === 'lost') continue;
    seen.push(pathOf(event).at(-1)!);
    if (seen.at(-1) !== 'first/second running') answers[0]!();
    else break;
  }
  expect([seen[0], seen.at(-1)]).toEqual(['first/first running', 'first/second running']);
  await eventually('the second write', () => answers.length === 2);
  answers[1]!();
});

test('each of two doubts is settled on the run with the command that the terminal suggests', async () => {
  const { api, erp } = world;
  erp.on('/orders', () => 'drop');
  const steps = [parallel(['desk', 'laptop']), order('desk', { fills: {} }), order('laptop', { fills: {} })];
  const run = await api.run(await api.deploy({ steps }));
  const { id, branch } = run.interruption!;
  expect([run.status, run.interruption?.run]).toEqual(['interrupted', undefined]);
  expect((await api.request('POST', `/runs/${run.id}/resume`, { outcome: 'done' })).status).toBe(409);
  const shown = await command('runs', run.id);
  expect(shown).toContain(`The branch ${branch} is interrupted`);
  expect(shown).toContain(`resume ${run.id} --interruption ${id} --outcome done`);
  await command('resume', run.id, '--interruption', id!, '--outcome', 'done');
  expect((await post(api, run, 'resume', { outcome: 'done' })).status).toBe('completed');
  expect(ordered()).toHaveLength(2);
});

test('a branch has the files of its run, and whom it asks may download them', async () => {
  const { api } = world;
  const approver = await api.newMember();
  const key = await api.deploy({
    trigger: form({ offer: { type: 'file' } }),
    steps: [parallel(['desk']), order('desk', { approval: { approvers: [approver.id], show: ['offer'] } })],
  });
  const file = await api.upload('LICENSE');
  const run = await api.run(key, { offer: file.id });
  expect((await approver.request('GET', `/files/${file.id}`)).status).toBe(200);
  const cancelled = await post(api, run, 'cancel');
  expect([pathOf(cancelled), cancelled.pending]).toEqual([['/all cancelled', 'desk/desk cancelled'], []]);
});
