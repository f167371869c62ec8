import { beforeEach, expect, test } from '@jest/globals';
import { describeBegunWrites } from '../../engine/interlock/doubts.ts';
import { calls } from '../support/model.ts';
import { tools, write } from '../support/orders.ts';
import { TestEngine } from './support/engine.ts';
import { workflowOf } from './support/workflow.ts';

let engine: TestEngine;
beforeEach(() => void (engine = new TestEngine(tools)));

const accept = (...steps: object[]) => engine.accept(workflowOf(...steps));
const read = (id: string, next?: string) => ({ id, kind: 'action', tool: 'erp.find', next });
const orders = () => engine.erp.received('/orders');

test('a cancel during a read stops the write that follows it', async () => {
  const run = await accept(read('read', 'write'), write('ask'));
  engine.erp.on('/found', () => run.cancel().then(() => ({})));
  await engine.rest();
  expect(run).toMatchObject({ status: 'cancelled', steps: [{ step: 'read', status: 'cancelled' }] });
  expect(orders()).toEqual([]);
  expect(await describeBegunWrites(engine.ports.store, run.state)).toBeUndefined();
});

test('after a cancel during the first of ten reads in a row, no further one goes out', async () => {
  const ids = Array.from({ length: 10 }, (_, index) => `r${index}`);
  const run = await accept(...ids.map((id, index) => read(id, ids[index + 1])));
  engine.erp.on('/found', () => run.cancel().then(() => ({})));
  await engine.rest();
  expect(engine.erp.requests).toHaveLength(1);
});

test('a slow read shows the steps before it, and a cancel meanwhile stops those after it', async () => {
  const run = await accept(read('first', 'slow'), read('slow', 'write'), write('ask'));
  const shown: unknown[] = [];
  engine.erp.on('/found', async (_request, count) => {
    if (count === 1) return {};
    shown.push(...run.steps, run.state.current);
    await run.cancel();
    return {};
  });
  await engine.rest();
  expect(shown).toMatchObject([{ step: 'first', status: 'completed' }, { step: 'slow' }]);
  expect(run.steps.map(({ status }) => status)).toEqual(['completed', 'cancelled']);
  expect(orders()).toEqual([]);
});

test("after a cancel during a model call, the model's write is not made and it is not asked again", async () => {
  const ordering = { instruction: 'Order.', tools: [{ tool: 'erp.ask', approval: false }] };
  const run = await accept({ id: 'work', kind: 'agent', ...ordering });
  engine.model.script(() => run.cancel().then(() => calls('erp__ask', {})));
  await engine.rest();
  expect([run.status, orders().length, engine.model.requests.length]).toEqual(['cancelled', 0, 1]);
});

test('a cancel while a write connects keeps it from being sent', async () => {
  const run = await accept(write('ask'));
  engine.onConnect = () => run.cancel();
  await engine.rest();
  expect([run.status, orders()]).toEqual(['cancelled', []]);
  expect(await describeBegunWrites(engine.ports.store, run.state)).toBeUndefined();
});
