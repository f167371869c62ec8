import { beforeEach, expect, test } from '@jest/globals';
import { TestEngine } from './support/engine.ts';
import { workflowOf } from './support/workflow.ts';

const tools = {
  order: { method: 'POST', path: '/orders' },
  note: { method: 'POST', path: '/notes' },
};

let engine: TestEngine;
beforeEach(() => void (engine = new TestEngine(tools)));

const onFailure = { next: 'tell' };
const order = { id: 'order', kind: 'action', tool: 'erp.order', approval: false };
const tell = { id: 'tell', kind: 'output', value: '{{ failure.step }}: {{ failure.message }}' };
const refuseOrders = () => engine.erp.on('/orders', () => ({ status: 400, body: { error: 'Sold out' } }));

test('a failed step leads to its path with the cause, which is outside content', async () => {
  refuseOrders();
  const run = await engine.start(
    workflowOf({ ...order, fills: { number: '{{ result.id }}' }, onFailure }, tell),
  );
  expect(run.status).toBe('completed');
  expect(run.output).toMatch(/^order: erp.order failed: .*Sold out/);
  expect(run.fields.failure).toMatchObject({ origins: ['failure'] });
  expect(run.fields.number).toEqual({ noValue: expect.stringContaining('Sold out') });
  expect(run.steps.map(({ step, status }) => `${step} ${status}`)).toEqual([
    'order failed',
    'tell completed',
  ]);
});

test('a step that succeeds does not take the path', async () => {
  const run = await engine.start(workflowOf({ ...order, onFailure }, tell));
  expect(run.steps.map(({ step }) => step)).toEqual(['order']);
});

test.each([
  { kind: 'set', fills: { sum: '{{ word | plus: 1 }}' } },
  { kind: 'output', value: '{{ word | plus: 1 }}' },
  { kind: 'wait', until: '{{ word }}' },
  { kind: 'condition', rules: [{ field: 'word', op: 'gt', value: 1, next: 'tell' }] },
])('a $kind step has such a path too', async (step) => {
  const first = { id: 'first', kind: 'set', fills: { word: 'soon' }, next: 'broken' };
  const run = await engine.start(workflowOf(first, { id: 'broken', ...step, onFailure }, tell));
  expect(run.output).toMatch(/^broken: /);
});

test("a user's field named failure keeps its value", async () => {
  refuseOrders();
  const trigger = { type: 'form', fields: { failure: { type: 'text' } } };
  const steps = [
    { ...order, onFailure },
    { ...tell, value: '{{ failure }}' },
  ];
  expect((await engine.start({ trigger, steps }, { failure: 'The printer' })).output).toBe('The printer');
});

test('the path does not pass over a write that the step has made', async () => {
  const fills = { sum: '{{ result.id | plus: 1 }}' };
  const run = await engine.start(workflowOf({ ...order, fills, onFailure }, tell));
  expect(run.error).toEqual({ step: 'order', message: expect.stringContaining('erp.order took effect') });
});

test('the path does not pass over a write in doubt', async () => {
  engine.erp.on('/orders', () => 'drop');
  const run = await engine.start(workflowOf({ ...order, onFailure }, tell));
  expect(run.wait).toMatchObject({ reason: 'outcome_unknown' });
});

test('a call takes the path when its child fails after finished writes', async () => {
  refuseOrders();
  engine.publish('child', workflowOf({ ...order, id: 'note', tool: 'erp.note', next: 'order' }, order));
  const run = await engine.start(
    workflowOf({ id: 'call', kind: 'call', workflow: 'child', onFailure }, tell),
  );
  expect(run.output).toMatch(/^call: Run 1 of "child" failed at step "order"/);
});

test('a rejection is no failure, neither of an action nor of a call', async () => {
  engine.publish('child', workflowOf({ ...order, approval: true, onFailure }, tell));
  const run = await engine.start(
    workflowOf({ id: 'call', kind: 'call', workflow: 'child', onFailure }, tell),
  );
  await run.children[0]!.reject();
  expect([run.children[0]!.status, run.status]).toEqual(['rejected', 'rejected']);
});

test('a path that leads back is bounded by maxVisits', async () => {
  refuseOrders();
  const run = await engine.start(workflowOf({ ...order, maxVisits: 3, onFailure: { next: 'order' } }));
  expect(run.error?.message).toContain('maxVisits');
  expect(engine.erp.received('/orders')).toHaveLength(3);
});
