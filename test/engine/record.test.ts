import { beforeEach, describe, expect, test } from '@jest/globals';
import { holderOf } from '../../engine/records.ts';
import { TestEngine } from './support/engine.ts';
import type { TestRun } from './support/run.ts';
import { workflowOf } from './support/workflow.ts';

// What is stored decides, whatever a worker or an execution has seen.

const tools = {
  price: { method: 'GET', path: '/price', readOnly: true },
  order: { method: 'POST', path: '/orders' },
};

let engine: TestEngine;
beforeEach(() => void (engine = new TestEngine(tools)));

const price = {
  id: 'price',
  kind: 'action',
  tool: 'erp.price',
  fills: { price: '{{ result.id }}' },
  next: 'order',
};
const order = {
  id: 'order',
  kind: 'action',
  tool: 'erp.order',
  input: { price: '{{ price }}' },
  approval: false,
};
const orderedPrices = () => engine.erp.received('/orders').map(({ json }) => json?.price);

test('a read that another worker has recorded first counts, and the write has its value', async () => {
  const run = await engine.accept(workflowOf(price, order));
  engine.erp.on('/price', async () => {
    const answer = { body: '{"id":"theirs"}', isJson: true, origins: [] };
    await engine.ports.store.journal.insert({
      _id: `${run.id}/price/1/call/read`,
      ...holderOf(run.state),
      type: 'read',
      content: { json: JSON.stringify({ tool: 'erp.price', input: {}, answer }) },
      createdAt: engine.now,
    });
    return { body: { id: 'ours' } };
  });
  await engine.rest();
  expect([run.status, orderedPrices()]).toEqual(['completed', ['theirs']]);
});

describe('a run whose record is behind its execution, as after a restore,', () => {
  /** Gives a function that takes the run back to where it is now, before its first step. */
  function backUp({ id, state }: TestRun): () => void {
    return () => {
      engine.tables.runs.set(id, state);
      engine.tables.steps.set(id, []);
      engine.tables.journal.clear();
    };
  }

  test('goes on from its record, and the write has only the new values', async () => {
    const recheck = { ...price, id: 'recheck', input: { was: '{{ price }}' } };
    const run = await engine.accept(workflowOf({ ...price, next: 'recheck' }, recheck, order));
    const restore = backUp(run);
    engine.erp.on('/price', ({ query }, count) => {
      if (count === 2) restore();
      return { body: { id: query.was ? `${query.was}, checked` : count } };
    });
    await engine.rest();
    await engine.pass(60_000);
    expect([run.status, orderedPrices()]).toEqual(['completed', ['3, checked']]);
  });

  test('sends a write that the service had turned away with the new values', async () => {
    const run = await engine.accept(workflowOf(price, order));
    const restore = backUp(run);
    engine.erp.on('/orders', (_request, count) => {
      if (count === 1) restore();
      return { status: count === 1 ? 429 : 200 };
    });
    await engine.rest();
    await engine.pass(60_000);
    expect([run.status, orderedPrices()]).toEqual(['completed', ['R-1', 'R-2']]);
  });
});
