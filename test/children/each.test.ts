import { describe, expect, test } from '@jest/globals';
import type { Run } from '../../schemas/runs/run.ts';
import { eventually } from '../support/eventually.ts';
import { useWorld } from '../support/world.ts';
import { form, get, inOrder, output, post, publish, tools, valueOf, write } from './support.ts';

const world = useWorld(tools);
const ordered = () => world.erp.received('/orders').map(({ json }) => Number(json?.n));
const upTo = (count: number) => Array.from({ length: count }, (_, index) => index + 1);

/** A parent that orders each item of its list through a child. */
async function deploy(order: object = {}, call: object = {}): Promise<string> {
  const workflow = await publish(world.api, {
    trigger: form({ n: { type: 'number' } }),
    steps: inOrder(write('order', { input: { n: '{{ n }}' }, ...order }), output('{{ n | times: 10 }}')),
  });
  return world.api.deploy({
    trigger: form({ list: { type: 'json' } }),
    steps: [
      {
        id: 'all',
        kind: 'call',
        workflow,
        each: '{{ list }}',
        input: { n: '{{ item }}' },
        into: 'results',
        ...call,
      },
    ],
  });
}

test('under `onFailure: continue` the results come in order, and the step shows the counts', async () => {
  world.erp.on('/orders', ({ json }) => (json?.n === 3 ? { status: 422, body: { error: 'sold out' } } : {}));
  const run = await world.api.run(await deploy({}, { onFailure: 'continue' }), {
    list: [1, 'soon', 3, null, '5'],
  });
  expect(run).toMatchObject({
    status: 'completed',
    steps: [{ items: { ended: { completed: 2, failed: 3 } } }],
  });
  expect(valueOf(run, 'results')).toEqual([
    { status: 'completed', output: 10, error: null },
    { status: 'failed', output: null, error: { step: null, message: expect.stringContaining('"soon"') } },
    {
      status: 'failed',
      output: null,
      error: { step: 'order', message: expect.stringContaining('sold out') },
    },
    { status: 'failed', output: null, error: { step: null, message: expect.any(String) } },
    { status: 'completed', output: 50, error: null },
  ]);
  expect(run.fields.results).toMatchObject({ external: true });
});

test('a failed item fails the step once all have ended, and a retry continues just the failed items', async () => {
  const { api, erp } = world;
  let isLocked = true;
  erp.on('/notes', ({ json }) =>
    isLocked && json?.n !== 2 ? { status: 422, body: { error: 'locked' } } : {},
  );
  const input = { n: '{{ n }}' };
  const workflow = await publish(api, {
    trigger: form({ n: { type: 'number' } }),
    steps: inOrder(
      write('order', { input, approval: { when: { field: 'n', op: 'gte', value: 3 } } }),
      write('note', { input }),
    ),
  });
  const all = {
    id: 'all',
    kind: 'call',
    workflow,
    each: upTo(4),
    input: { n: '{{ item }}' },
    concurrency: 1,
  };
  const waiting = await api.run(
    await api.deploy({
      steps: inOrder({ ...all, into: 'results' }, output('{{ results | map: "status" }}')),
    }),
  );
  expect(waiting).toMatchObject({ status: 'waiting', pending: [{ input: { n: 3 } }, { input: { n: 4 } }] });

  const failed = await api.decide(await api.decide(waiting), { decision: 'reject' });
  expect(failed).toMatchObject({
    status: 'failed',
    error: {
      step: 'all',
      message: expect.stringMatching(/^2 of 4 items .* Item 1 failed at step "note".*locked/),
    },
    steps: [{ items: { ended: { completed: 1, failed: 2, rejected: 1 } } }],
  });

  isLocked = false;
  const retried = await post(api, failed, 'retry');
  expect(retried.output).toEqual(['completed', 'completed', 'completed', 'rejected']);
  expect(retried.children.map(({ id }) => id)).toEqual(failed.children.map(({ id }) => id));
  expect(ordered()).toEqual([1, 2, 3]);
  expect(
    erp
      .received('/notes')
      .map(({ json }) => json?.n)
      .sort(),
  ).toEqual([1, 1, 2, 3, 3]);
});

test('a cancelled item fails the step, and a retry goes on without it', async () => {
  const { api } = world;
  const key = await deploy({ approval: { when: { field: 'n', op: 'eq', value: 2 } } });
  const run = await api.run(key, { list: upTo(2) });
  await post(api, { id: run.pending[0]!.run }, 'cancel');
  expect((await api.until(run, 'failed')).error?.message).toContain('Item 2 was cancelled');
  expect(valueOf(await post(api, run, 'retry'), 'results')).toMatchObject([
    { output: 10 },
    { status: 'cancelled' },
  ]);
  expect(ordered()).toEqual([1]);
});

test('an item whose input does not fit fails the step, after the others', async () => {
  const run = await world.api.run(await deploy(), { list: [1, 'soon', 3] });
  expect(run.error?.message).toMatch(/^1 of 3 items got no run.* Item 2: .*"soon"/);
  expect(ordered().sort()).toEqual([1, 3]);
});

test("a missing value that is not the item's fails the step by name", async () => {
  const run = await world.api.run(await deploy({}, { input: { n: 'RE-{{ list.nothing }}' } }), {
    list: [1],
  });
  expect(run).toMatchObject({ children: [], error: { message: expect.stringContaining('list.nothing') } });
});

test('an empty list gives an empty one; no list, or too long a one, fails at once', async () => {
  const key = await deploy();
  expect(valueOf(await world.api.run(key, { list: [] }), 'results')).toEqual([]);
  expect((await world.api.run(key, { list: { a: 1 } })).error?.message).toContain('must give a list');
  expect((await world.api.run(key, { list: upTo(10_001) })).error?.message).toContain('the limit is 10000');
  expect(ordered()).toEqual([]);
});

test('exactly `concurrency` children work at a time', async () => {
  const held: (() => void)[] = [];
  world.erp.on('/orders', () => new Promise((resolve) => held.push(() => resolve({}))));
  await world.putErp({ order: { ...tools.order, timeoutSeconds: 30 } });
  const run = await world.api.start(await deploy({}, { concurrency: 3 }), { list: upTo(7) });
  for (let released = 0; released < 7; released++) {
    const begun = Math.min(released + 3, 7);
    await eventually(`${begun} requests`, () => held.length >= begun);
    expect((await get(world.api, run.id)).children).toHaveLength(begun);
    held[released]?.();
  }
  expect((await world.api.rested(run)).status).toBe('completed');
});

test('those that wait for a person do not count, and are settled in any order', async () => {
  const { api } = world;
  const key = await deploy({ approval: { when: { field: 'n', op: 'lte', value: 4 } } }, { concurrency: 2 });
  const run = await api.run(key, { list: upTo(6) });
  expect(run).toMatchObject({ status: 'waiting', steps: [{ items: { total: 6, started: 6 } }] });
  expect(run.pending).toMatchObject(upTo(4).map((n) => ({ input: { n } })));
  expect(ordered().sort()).toEqual([5, 6]);

  const [first, ...others] = run.pending;
  await Promise.all(
    others.map(({ id }, index) =>
      api.ok('POST', `/approvals/${id}`, { decision: index ? 'approve' : 'reject' }),
    ),
  );
  const rest = await api.rested(run);
  expect(rest).toMatchObject({ status: 'waiting', pending: [{ id: first?.id }] });
  const results = valueOf(await api.decide(rest), 'results');
  expect(results.map(({ status, output }: Run) => output ?? status)).toEqual([
    10,
    'rejected',
    30,
    40,
    50,
    60,
  ]);
});

describe('an item that waits holds no place', () => {
  const days = { id: 'pause', kind: 'wait', seconds: 3 * 86_400 };
  const calling = async (...steps: { id: string }[]) => ({
    id: 'inner',
    kind: 'call',
    workflow: await publish(world.api, { steps: inOrder(...steps) }),
  });
  const startList = async (...steps: { id: string }[]) =>
    world.api.start(
      await world.api.deploy({ steps: [{ ...(await calling(...steps)), each: upTo(3), concurrency: 1 }] }),
    );

  test.each([
    ['in a wait step', async () => [write('order'), days]],
    ['for a child in a wait step', async () => [write('order'), await calling(days)]],
    ['for a list that sleeps', async () => [write('order'), { ...(await calling(days)), each: upTo(2) }]],
    ['for a busy service', async () => [write('order'), write('note')]],
    ['for a child that waits for a busy service', async () => [write('order'), await calling(write('note'))]],
  ])('%s', async (_what, steps) => {
    world.erp.on('/notes', () => ({ status: 429, headers: { 'retry-after': '3600' } }));
    const run = await startList(...(await steps()));
    await eventually('all three items to begin', () => ordered().length === 3);
    expect((await get(world.api, run.id)).status).toBe('running');
    await post(world.api, run, 'cancel');
  });

  test('and the list ends once its items have woken', async () => {
    const run = await startList(await calling({ ...days, seconds: 0.5 }), write('order'));
    expect((await world.api.rested(run)).status).toBe('completed');
    expect(ordered()).toHaveLength(3);
  });
});

test('a cancel has reached every child when it answers', async () => {
  const { api } = world;
  const run = await api.run(await deploy({ approval: true }, { concurrency: 20 }), { list: upTo(60) });
  const cancelled = await post(api, run, 'cancel');
  expect(cancelled.children.map(({ status }) => status)).toEqual(Array(60).fill('cancelled'));
  expect((await api.ok('GET', '/inbox')).items).toEqual([]);
  expect(
    (await api.request('POST', `/approvals/${run.pending[59]?.id}`, { decision: 'approve' })).status,
  ).toBe(409);
  expect(ordered()).toEqual([]);
});

test('a service that leaves every write in doubt is not sent the whole list', async () => {
  const { api, erp } = world;
  erp.on('/orders', () => ({ status: 500 }));
  const run = await api.run(await deploy({}, { concurrency: 10 }), { list: upTo(200) });
  expect(run.status).toBe('interrupted');
  expect(ordered().length).toBeGreaterThanOrEqual(25);
  expect(ordered().length).toBeLessThan(35);
  const verdict = await api.request('POST', `/runs/${run.id}/resume`, { outcome: 'not_done' });
  expect(verdict).toMatchObject({
    status: 409,
    body: { detail: expect.stringContaining('by its own id') },
  });
  await post(api, run, 'discard');
});

// CI takes fewer, for time.
const many = Number(process.env.MANY_ITEMS ?? 1000);

test(`${many} items are each written once, in spite of a crash`, async () => {
  const { api, erp, instance } = world;
  await world.putErp({
    order: { ...tools.order, timeoutSeconds: 30, idempotencyHeader: 'Idempotency-Key' },
  });
  const started = await api.start(await deploy({}, { concurrency: 20 }), { list: upTo(many) });
  await eventually('a third of the items', () => erp.requests.length > many / 3, 120_000);
  await instance.restart('SIGKILL');
  await eventually('all items', () => new Set(ordered()).size === many, 240_000);
  const run = await api.rested(started);
  expect(valueOf(run, 'results').map(({ output }: Run) => output)).toEqual(upTo(many).map((n) => n * 10));
  expect(new Set(erp.requests.map(({ headers }) => headers['idempotency-key'])).size).toBe(many);
  expect(run.children.map(({ number }) => number).sort((a, b) => a - b)).toEqual(upTo(many));
}, 400_000);
