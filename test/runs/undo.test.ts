import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { afterAll, describe, expect, test } from '@jest/globals';
import { undo as undoCommand } from '../../cli/runs/undo.ts';
import { Stellwerk } from '../../client/stellwerk.ts';
import type { Run } from '../../schemas/runs/run.ts';
import { cancelling, chain, fail, mail, order } from '../engine/undo/support.ts';
import { eventually } from '../support/eventually.ts';
import { freePort } from '../support/instance.ts';
import { openTerminal } from '../support/terminal.ts';
import { useWorld } from '../support/world.ts';

const practicePort = await freePort();
const practiceHost = `127.0.0.1:${practicePort}`;
const world = useWorld(
  {
    order: { method: 'POST', path: '/orders' },
    cancel: { method: 'POST', path: '/cancellations', idempotencyHeader: 'Idempotency-Key' },
    mail: { method: 'POST', path: '/mails' },
  },
  ({ host }) => ({ STELLWERK_ALLOW_HOSTS: `${host},${practiceHost}` }),
);

const cancellations = () => world.erp.received('/cancellations');
const cancelledIds = () => cancellations().map(({ json }) => json?.id);
const undoRunOf = ({ undo }: Run) => ({ id: String(undo?.run) });
const statusOf = async (method: string, path: string) => (await world.api.request(method, path)).status;
const asking = { undo: { ...cancelling, approval: true } };

test('the owner sees what would be undone, undoes a tree once, and both runs name each other', async () => {
  const { api } = world;
  const child = await api.deploy(chain(order('chair')));
  const call = { id: 'call', kind: 'call', workflow: child };
  const run = await api.run(
    await api.deploy(chain(order('desk', { name: 'Order a desk' }), mail, call, fail)),
  );
  const { context, sees } = openTerminal(api);
  await undoCommand(context, run.id, { dryRun: true });
  expect(await sees('no way to take it back')).toMatch(
    /chair \(workflow-\d+ #1\)[^]*Order a desk[^]*Would stay/,
  );
  expect((await api.request('POST', `/runs/${run.children[0]?.id}/undo`)).status).toBe(409);

  const replies = await Promise.all([1, 2, 3].map(() => api.request('POST', `/runs/${run.id}/undo?wait=30`)));
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 409, 409]);
  const undone: Run = replies.find(({ status }) => status === 200)?.body;
  expect(undone).toMatchObject({
    id: run.id,
    status: 'failed',
    undo: { status: 'completed', left: [{ run: run.id, step: 'mail', tool: 'erp.mail', reason: 'no_undo' }] },
  });
  expect(cancelledIds()).toEqual(['R-2', 'R-1']);
  expect(await api.rested(undoRunOf(undone))).toMatchObject({
    parent: null,
    undoes: { run: run.id, number: 1 },
    steps: [{ name: 'Undo: chair' }, { name: 'Undo: Order a desk' }],
  });
  expect(await statusOf('POST', `/runs/${run.id}/retry`)).toBe(409);
  expect((await api.ok('GET', '/audit?action=run.undone')).items).toMatchObject([
    { subject: run.id, details: { undoRun: undone.undo?.run } },
  ]);
  expect((await api.ok('GET', `/runs/${run.id}/case`)).end.undo.calls).toHaveLength(2);
  expect(await world.instance.plainHistory(undoRunOf(undone))).not.toContain('R-1');

  await api.ok('DELETE', `/runs/${undone.undo?.run}`);
  expect((await api.rested(run)).undo).toEqual(undone.undo);
  expect(await statusOf('POST', `/runs/${run.id}/undo`)).toBe(409);
  await api.ok('DELETE', `/runs/${run.id}`);
});

test("an approver can correct a child's undo, and a failed one can be skipped", async () => {
  const { api, erp } = world;
  const client = new Stellwerk(api);
  erp.on('/cancellations', ({ json }) => ({ status: json?.id === 'X-2' ? 404 : 200 }));
  const call = { id: 'call', kind: 'call', workflow: await api.deploy(chain(order('chair', asking))) };
  const run = await api.run(
    await api.deploy(chain(order('desk', { undo: { tool: 'erp.mail' } }), call, fail)),
  );
  expect((await client.previewUndo(run)).takesBack).toHaveLength(2);
  const undoRun = await api.rested(undoRunOf(await client.undo(run)));
  expect((await api.decide(undoRun, { decision: 'approve', input: { id: 'X-2' } })).status).toBe('failed');
  expect(await statusOf('DELETE', `/runs/${run.id}`)).toBe(409);
  await client.wait(await client.skipUndo(undoRun));
  expect(erp.received('/mails')).toHaveLength(1);
  expect((await client.get(run)).undo).toMatchObject({ status: 'completed', left: [{ reason: 'skipped' }] });
});

test('an undo run goes on after a rejection, and its run is kept for that', async () => {
  const { api } = world;
  const run = await api.run(await api.deploy(chain(order('desk'), order('car', asking), fail)));
  const undoRun = await api.rested(undoRunOf(await api.ok('POST', `/runs/${run.id}/undo`)));
  expect(await api.decide(undoRun, { decision: 'reject' })).toMatchObject({
    status: 'rejected',
    undoes: { remaining: 1 },
  });
  expect(await statusOf('DELETE', `/runs/${run.id}`)).toBe(409);
  const ended: Run = await api.ok('POST', `/runs/${undoRun.id}/skip-undo?wait=30`);
  expect([ended.status, ended.reason]).toEqual(['completed', undefined]);
  expect(cancelledIds()).toEqual(['R-1']);
  expect((await api.rested(run)).undo?.left).toMatchObject([{ step: 'car', reason: 'rejected' }]);
});

test('a write that is in flight at the cancel is waited for, and taken back', async () => {
  const { api, erp } = world;
  let arrive: () => void = () => undefined;
  erp.on('/orders', () => new Promise((resolve) => (arrive = () => resolve({ body: { id: 'late' } }))));
  const run = await api.start(await api.deploy({ ...chain(order('desk')), undoOn: ['cancelled'] }));
  await eventually('the order', () => erp.received('/orders').length);
  const undoRun = undoRunOf(await api.ok('POST', `/runs/${run.id}/cancel?wait=30`));
  await api.until(undoRun, 'running');
  arrive();
  await api.until(undoRun, 'completed');
  expect(cancelledIds()).toEqual(['late']);
});

test('the owner is told of an undoOn that is refused for a doubt, and can undo after discarding it', async () => {
  const { api, erp, instance } = world;
  await api.ok('PUT', '/notifications', { webhookUrl: `${erp.url}/hook` });
  erp.on('/orders', (_request, count) => (count === 2 ? 'drop' : { body: { id: 'R-1' } }));
  const run = await api.run(await api.deploy({ ...chain(order('desk'), order('car')), undoOn: ['failed'] }));
  await instance.temporal.terminate(run);
  await eventually('the notice', () =>
    erp.received('/hook').some(({ text }) => text.includes('undo was refused')),
  );
  await api.ok('PUT', '/notifications', { webhookUrl: null });
  expect((await api.rested(run)).undoRequest).toMatchObject({ status: 'refused' });
  expect((await api.request('POST', `/runs/${run.id}/undo`)).text).toContain('write_in_doubt');
  await api.ok('POST', `/runs/${run.id}/discard`);
  expect((await api.ok('POST', `/runs/${run.id}/undo?wait=30`)).undo.left).toMatchObject([
    { step: 'car', reason: 'in_doubt' },
  ]);
  expect(cancelledIds()).toEqual(['R-1']);
});

test("an undo's tool needs its connection, and is held to the rule that all stays in the EU", async () => {
  const { api } = world;
  const undo = { tool: 'slack.post', input: { channel: '#it', text: 'Remove row {{ result.id }}.' } };
  const key = await api.deploy(
    chain(order('note', { tool: 'records.add', input: { table: 'notes', values: {} }, undo })),
  );
  expect((await api.ok('GET', `/workflows/${key}/installation`)).missingConnections).toEqual(['slack']);
  await api.ok('PUT', '/workspace', { euOnly: true });
  const refusal = await api.request('POST', `/workflows/${key}/publish`);
  await api.ok('PUT', '/workspace', { euOnly: false });
  expect(refusal.text).toMatch(/steps\[0\].undo.tool.*slack.post is not hosted in the EU/);
});

describe('the example of an onboarding', () => {
  const practice = spawn(process.execPath, ['test/support/practice-erp.mjs', String(practicePort)]);
  const listening = once(practice.stdout, 'data');
  afterAll(() => void practice.kill());

  async function idsOf(kind: string): Promise<string[]> {
    const response = await fetch(`http://${practiceHost}/${kind}`);
    return ((await response.json()) as { items: { id: string }[] }).items.map(({ id }) => id);
  }

  test('takes back all but the ticket if a branch or a later step fails', async () => {
    await listening;
    const { api } = world;
    const source = (name: string) => readFileSync(`examples/${name}.yaml`, 'utf8');
    await api.ok('PUT', '/integrations/erp', source('erp').replace('127.0.0.1:4790', practiceHost));
    const key = await api.deploy(source('onboarding'), 'onboarding');
    async function onboard(course: string): Promise<Run> {
      const run = await api.run(key, { name: 'New Colleague', first_day: '2027-04-01' });
      await api.ok('POST', `/questions/${run.pending[0]?.id}`, { fields: { model: 'small', course } });
      return api.rested(run);
    }

    expect((await onboard('safety')).output).toContain('is employee E-1');
    for (const course of ['sales', 'forklift']) {
      const run = await onboard(course);
      await api.until(undoRunOf(run), 'completed');
      expect((await api.rested(run)).undo?.left).toMatchObject([{ step: 'tell_it', reason: 'no_undo' }]);
    }
    const kept = await Promise.all(['accounts', 'laptops', 'trainings', 'tickets'].map(idsOf));
    expect(kept).toEqual([['U-1'], ['L-1'], ['T-1'], ['IT-1', 'IT-2']]);
  });
});

test('an undo outlasts a kill in mid-write, and its run neither expires nor is deleted before it ends', async () => {
  const { api, erp, instance } = world;
  erp.on('/cancellations', (_request, count) => (count === 1 ? 'hold' : {}));
  const run = await api.run(
    await api.deploy({ ...chain(order('desk', asking), order('car'), fail), undoOn: ['failed'] }),
  );
  const bystander = await api.run(await api.deploy(chain(fail)));
  await eventually('the first undo', () => cancellations().length);
  await instance.restart('SIGKILL', { STELLWERK_RETENTION_DAYS: '0.00001' });

  const undoRun = await api.until(undoRunOf(run), 'waiting');
  await eventually('the expiry', async () => (await statusOf('GET', `/runs/${bystander.id}`)) === 404);
  expect([
    await statusOf('DELETE', `/runs/${run.id}`),
    await statusOf('DELETE', `/runs/${undoRun.id}`),
  ]).toEqual([409, 409]);
  await api.ok('POST', `/approvals/${undoRun.pending[0]?.id}`, { decision: 'approve' });
  await eventually('the last undo', () => cancellations().length === 3);
  expect(cancelledIds()).toEqual(['R-2', 'R-2', 'R-1']);
  expect(new Set(cancellations().map(({ headers }) => headers['idempotency-key'])).size).toBe(2);
});
