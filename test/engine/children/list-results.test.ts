import { expect, test } from '@jest/globals';
import { callForEach, form, inOrder, output, upTo, write } from '../../children/support.ts';
import { ordered, publishList } from './ordering.ts';
import { engine, fieldViews, publish, publishSteps, useEngine, valueIn } from './support.ts';

useEngine();

test('under `onFailure: continue` the results come in order, and the step shows the counts', async () => {
  engine.erp.on('/orders', ({ json }) => (json?.n === 3 ? { status: 422, body: { error: 'sold out' } } : {}));
  const run = await engine.start(publishList({}, { onFailure: 'continue' }), {
    list: [1, 'soon', 3, null, '5'],
  });
  expect(run.status).toBe('completed');
  expect(run.steps).toMatchObject([{ items: { ended: { completed: 2, failed: 3 } } }]);
  expect(valueIn(run, 'results')).toEqual([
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
  expect(fieldViews(run).results).toMatchObject({ external: true });
});

test('a failed item fails the step once all have ended, and a retry continues just the failed items', async () => {
  const { erp } = engine;
  let isLocked = true;
  erp.on('/notes', ({ json }) =>
    isLocked && json?.n !== 2 ? { status: 422, body: { error: 'locked' } } : {},
  );
  const input = { n: '{{ n }}' };
  const workflow = publish({
    trigger: form({ n: { type: 'number' } }),
    steps: inOrder(
      write('order', { input, approval: { when: { field: 'n', op: 'gte', value: 3 } } }),
      write('note', { input }),
    ),
  });
  const run = await engine.start(
    publishSteps(
      callForEach(workflow, { each: upTo(4), concurrency: 1 }),
      output('{{ results | map: "status" }}'),
    ),
  );
  const items = run.children;
  expect(run.status).toBe('waiting');
  expect(items.flatMap(({ wait }) => wait ?? [])).toMatchObject([{ input: { n: 3 } }, { input: { n: 4 } }]);

  await items[2]!.approve();
  await items[3]!.reject();
  expect(run).toMatchObject({
    status: 'failed',
    error: {
      step: 'all',
      message: expect.stringMatching(/^2 of 4 items .* Item 1 failed at step "note".*locked/),
    },
  });
  expect(run.steps).toMatchObject([{ items: { ended: { completed: 1, failed: 2, rejected: 1 } } }]);

  isLocked = false;
  await run.retry();
  expect(run.output).toEqual(['completed', 'completed', 'completed', 'rejected']);
  expect(run.children.map(({ id }) => id)).toEqual(items.map(({ id }) => id));
  expect(ordered()).toEqual([1, 2, 3]);
  expect(erp.received('/notes').map(({ json }) => json?.n)).toEqual([1, 2, 3, 1, 3]);
});

test('a cancelled item fails the step, and a retry goes on without it', async () => {
  const key = publishList({ approval: { when: { field: 'n', op: 'eq', value: 2 } } });
  const run = await engine.start(key, { list: upTo(2) });
  await run.children[1]!.cancel();
  expect(run.status).toBe('failed');
  expect(run.error?.message).toContain('Item 2 was cancelled');
  await run.retry();
  expect(valueIn(run, 'results')).toMatchObject([{ output: 10 }, { status: 'cancelled' }]);
  expect(ordered()).toEqual([1]);
});

test('an item whose input does not fit fails the step, after the others', async () => {
  const run = await engine.start(publishList(), { list: [1, 'soon', 3] });
  expect(run.error?.message).toMatch(/^1 of 3 items got no run.* Item 2: .*"soon"/);
  expect(ordered()).toEqual([1, 3]);
});

test("a missing value that is not the item's fails the step by name", async () => {
  const run = await engine.start(publishList({}, { input: { n: 'RE-{{ list.nothing }}' } }), { list: [1] });
  expect(run.error?.message).toContain('list.nothing');
  expect(run.children).toHaveLength(0);
});

test('an empty list gives an empty one; no list, or too long a one, fails at once', async () => {
  const key = publishList();
  expect(valueIn(await engine.start(key, { list: [] }), 'results')).toEqual([]);
  expect((await engine.start(key, { list: { a: 1 } })).error?.message).toContain('must give a list');
  expect((await engine.start(key, { list: upTo(10_001) })).error?.message).toContain('the limit is 10000');
  expect(ordered()).toEqual([]);
});
