import { expect, jest, test } from '@jest/globals';
import { commit } from '../../engine/commit.ts';
import { drive } from '../../engine/drive.ts';
import { noteFreshVisit, withFreshVisit } from '../../store/runs/fresh-visits.ts';
import { calls } from '../support/model.ts';
import { TestEngine } from './support/engine.ts';

const tools = {
  price: { method: 'GET', path: '/price', readOnly: true },
  book: { method: 'POST', path: '/bookings' },
};
const workflowOf = (tool: string) => ({
  trigger: { type: 'form', fields: {} },
  steps: [{ id: 'only', kind: 'action', tool: `erp.${tool}`, approval: false }],
});

/** A worker that remembers the run as it was accepted, and does its step later. */
async function remembering(tool: string) {
  const engine = new TestEngine(tools);
  const run = await engine.accept(workflowOf(tool));
  const key = { run: run.id, attempt: 1, position: 0 };
  const reads = (['runs', 'journal', 'writes'] as const).map((part) =>
    jest.spyOn(engine.ports.store[part], 'find'),
  );
  noteFreshVisit(run.state);
  const store = withFreshVisit(engine.ports.store, key);
  return { engine, run, key, reads, doStep: () => drive({ ...engine.ports, store }, key) };
}

test.each(['price', 'book'])(
  'the step of a visit that was just entered reads nothing first (%s)',
  async (tool) => {
    const { engine, reads, doStep } = await remembering(tool);
    expect(await doStep()).toEqual({ type: 'ended', status: 'completed' });
    expect(engine.erp.requests).toHaveLength(1);
    for (const read of reads) expect(read).not.toHaveBeenCalled();
  },
);

test('a write that another worker has made meanwhile is not made again', async () => {
  const { engine, doStep } = await remembering('book');
  await engine.rest();
  expect(await doStep()).toEqual({ type: 'ended', status: 'completed' });
  expect(engine.erp.requests).toHaveLength(1);
});

test.each(['price', 'book'])('nothing is sent for a run that was cancelled meanwhile (%s)', async (tool) => {
  const { engine, run, doStep } = await remembering(tool);
  await run.cancel();
  expect(await doStep()).toEqual({ type: 'ended', status: 'cancelled' });
  expect(engine.erp.requests).toEqual([]);
});

test('a run is remembered only for its own position, and only once', async () => {
  const { engine, run, key } = await remembering('book');
  const { store } = engine.ports;
  expect(withFreshVisit(store, key)).toBe(store);
  noteFreshVisit(run.state);
  expect(withFreshVisit(store, { ...key, position: 1 })).toBe(store);
});

test("an agent's call finds the turn that another process has taken meanwhile", async () => {
  const engine = new TestEngine(tools);
  engine.model.script(calls('erp__price', {}));
  const run = await engine.accept({
    trigger: { type: 'form', fields: {} },
    steps: [{ id: 'only', kind: 'agent', instruction: 'Find the price.', tools: [{ tool: 'erp.price' }] }],
  });
  const turn = { run: run.id, attempt: 1, position: 0, turn: 1 };
  // As after a step before it, the run is at work already, so the turn does not change it.
  noteFreshVisit((await commit(engine.ports, run.state, { type: 'resumed' }))!);
  await drive(engine.ports, turn);

  const call = { ...turn, call: 0 };
  const store = withFreshVisit(engine.ports.store, call);
  expect(await drive({ ...engine.ports, store }, call)).toEqual({ type: 'answered' });
  expect(engine.erp.received('/price')).toHaveLength(1);
});
