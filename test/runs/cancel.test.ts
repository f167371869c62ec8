import { describe, expect, test } from '@jest/globals';
import mongoose from 'mongoose';
import type { Run } from '../../schemas/runs/run.ts';
import { eventually } from '../support/eventually.ts';
import { calls } from '../support/model.ts';
import { useBareWorld } from '../support/world.ts';
import { useOrders, write } from './orders.ts';

const world = useBareWorld();

const { runSteps, startSteps, post, orders } = useOrders(world);

describe('cancelling', () => {
  const closed = (run: Run) => world.instance.temporal.closed(run);

  test('during a read, the write after it never begins', async () => {
    let release = () => {};
    world.erp.on('/found', () => new Promise((resolve) => (release = () => resolve({}))));
    const run = await startSteps(
      { id: 'read', kind: 'action', tool: 'erp.find', next: 'write' },
      write('ask'),
    );
    await eventually('the read', () => world.erp.requests.length);
    await world.api.until(run, 'running');
    expect((await post(run, 'cancel')).status).toBe('cancelled');
    release();
    await closed(run);
    expect(await world.api.rested(run)).toMatchObject({
      status: 'cancelled',
      steps: [{ id: 'read', status: 'cancelled' }],
    });
    expect(orders()).toEqual([]);
  });

  test('during the first of ten reads in a row, no further one goes out', async () => {
    let started: Promise<Run> | undefined = undefined;
    world.erp.on('/found', async () => {
      await world.api.request('POST', `/runs/${(await started)?.id}/cancel`);
      return {};
    });
    const ids = Array.from({ length: 10 }, (_, index) => `r${index}`);
    started = startSteps(
      ...ids.map((id, index) => ({ id, kind: 'action', tool: 'erp.find', next: ids[index + 1] })),
    );
    await closed(await started);
    expect(world.erp.requests).toHaveLength(1);
  });

  test("during a model call, the model's write is not made and it is not asked again", async () => {
    let release = () => {};
    world.model.script(() => new Promise((resolve) => (release = () => resolve(calls('erp__ask', {})))));
    const run = await startSteps({
      id: 'work',
      kind: 'agent',
      instruction: 'Order.',
      tools: [{ tool: 'erp.ask', approval: false }],
    });
    await eventually('the model call', () => world.model.requests.length);
    await post(run, 'cancel');
    release();
    await closed(run);
    expect([(await world.api.rested(run)).status, orders().length, world.model.requests.length]).toEqual([
      'cancelled',
      0,
      1,
    ]);
  });

  test('a write in flight is recorded, and the run stays cancelled', async () => {
    let release = () => {};
    world.erp.on('/orders', () => new Promise((resolve) => (release = () => resolve({}))));
    const run = await startSteps(write('patient'));
    await eventually('the order', () => orders().length);
    await post(run, 'cancel');
    release();
    const journal = async () => (await world.api.ok('GET', `/runs/${run.id}/journal`)).items;
    await eventually('the result', async () => (await journal())[0].content.state === 'done');
    await closed(run);
    expect(await world.api.rested(run)).toMatchObject({
      status: 'cancelled',
      reason: expect.stringContaining('erp.patient took effect'),
    });
  });

  test('what a read stores after its run was deleted is removed too', async () => {
    let release = () => {};
    world.erp.on(
      '/found',
      () => new Promise((resolve) => (release = () => resolve({ body: { iban: 'private' } }))),
    );
    const run = await startSteps({ id: 'read', kind: 'action', tool: 'erp.find' });
    await eventually('the read', () => world.erp.requests.length);
    await world.api.until(run, 'running');
    await post(run, 'cancel');
    await world.api.ok('DELETE', `/runs/${run.id}`);
    const database = await mongoose.createConnection(world.instance.mongoUri).asPromise();
    try {
      const journal = database.collection('journal');
      const { operationTime } = await database.db!.command({ ping: 1 });
      const changes = journal.watch([], { startAtOperationTime: operationTime });
      release();
      expect([(await changes.next()).operationType, (await changes.next()).operationType]).toEqual([
        'insert',
        'delete',
      ]);
      expect(await journal.countDocuments({ run: run.id })).toBe(0);
    } finally {
      await database.close();
    }
  });

  test('a late approval is refused', async () => {
    const run = await runSteps(write('ask', { approval: true }));
    expect(await post(run, 'cancel')).toMatchObject({ status: 'cancelled', pending: [] });
    expect(
      (await world.api.request('POST', `/approvals/${run.pending[0]?.id}`, { decision: 'approve' })).status,
    ).toBe(409);
    await closed(run);
    expect(orders()).toEqual([]);
  });

  test("an operator's cancel in Temporal cancels the run, and a terminated run fails and can be retried", async () => {
    const { api, instance } = world;
    const [cancelled, terminated] = [
      await runSteps(write('ask', { approval: true })),
      await runSteps(write('ask', { approval: true })),
    ];
    await instance.temporal.cancel(cancelled);
    await instance.temporal.terminate(terminated);
    await api.until(cancelled, 'cancelled');
    expect((await api.until(terminated, 'failed')).error?.message).toContain('terminated');
    expect((await api.decide(await post(terminated, 'retry'))).status).toBe('completed');
    expect(orders()).toHaveLength(1);
  });
});
