import { describe, expect, test } from '@jest/globals';
import { upTo, write } from '../../children/support.ts';
import { ordered, publishList } from './ordering.ts';
import { engine, publishSteps, useEngine, valueIn } from './support.ts';

useEngine();

test('exactly `concurrency` children work at a time', async () => {
  const run = await engine.accept(publishList({}, { concurrency: 3 }), { list: upTo(7) });
  const begunAtEachOrder: number[] = [];
  engine.erp.on('/orders', () => {
    begunAtEachOrder.push(run.children.length);
    return {};
  });
  await engine.rest();
  expect(begunAtEachOrder).toEqual([3, 4, 5, 6, 7, 7, 7]);
  expect(run.status).toBe('completed');
});

test('those that wait for a person do not count, and are settled in any order', async () => {
  const key = publishList({ approval: { when: { field: 'n', op: 'lte', value: 4 } } }, { concurrency: 2 });
  const run = await engine.start(key, { list: upTo(6) });
  const waits = () => run.children.flatMap(({ wait }) => wait ?? []);
  expect(run.state).toMatchObject({ status: 'waiting', current: { items: { total: 6, started: 6 } } });
  expect(waits()).toMatchObject(upTo(4).map((n) => ({ input: { n } })));
  expect(ordered()).toEqual([5, 6]);

  const [first, second, third, fourth] = run.children;
  const firstWait = first!.wait;
  await fourth!.approve();
  await second!.reject();
  await third!.approve();
  expect([run.status, waits()]).toEqual(['waiting', [firstWait]]);
  await first!.approve();
  const results: { status: string; output: unknown }[] = valueIn(run, 'results');
  expect(results.map(({ status, output }) => output ?? status)).toEqual([10, 'rejected', 30, 40, 50, 60]);
});

describe('an item that waits holds no place', () => {
  type Steps = Parameters<typeof publishSteps>;
  const days = { id: 'pause', kind: 'wait', seconds: 3 * 86_400 };
  const calling = (...steps: Steps) => ({ id: 'inner', kind: 'call', workflow: publishSteps(...steps) });
  const startList = (...steps: Steps) =>
    engine.start(publishSteps({ ...calling(...steps), each: upTo(3), concurrency: 1 }));

  test.each([
    ['in a wait step', () => days],
    ['for a child in a wait step', () => calling(days)],
    ['for a list that sleeps', () => ({ ...calling(days), each: upTo(2) })],
    ['for a busy service', () => write('note')],
    ['for a child that waits for a busy service', () => calling(write('note'))],
  ])('%s', async (_what, waitingStep) => {
    engine.skipsTime = false;
    engine.erp.on('/notes', () => ({ status: 429, headers: { 'retry-after': '3600' } }));
    const run = await startList(write('order'), waitingStep());
    expect(ordered()).toHaveLength(3);
    expect(run.status).toBe('running');
    await run.cancel();
    expect(run.status).toBe('cancelled');
  });

  test('and the list ends once its items have woken', async () => {
    const run = await startList(calling(days), write('order'));
    expect(run.status).toBe('completed');
    expect(ordered()).toHaveLength(3);
  });
});
