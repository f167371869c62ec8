import { expect, test } from '@jest/globals';
import { standingOf } from '../../../engine/status.ts';
import { settle } from '../../../engine/waits/waits.ts';
import { output } from '../../children/support.ts';
import { engine } from '../children/support.ts';
import { awaiting, hourMs, send, useEngineWithEvents } from '../sent-events/support.ts';
import { workflowOf } from '../support/workflow.ts';
import { branchOf, order, parallel, set } from './support.ts';

useEngineWithEvents();

test('a form and an event in two branches are awaited side by side', async () => {
  const run = await engine.start(
    workflowOf(
      parallel(['equipment', 'paid'], { next: 'done' }),
      { id: 'equipment', kind: 'ask', title: 'Equipment', fields: { size: { type: 'text' } } },
      awaiting(),
      output('{{ size }} {{ payment }}'),
    ),
  );
  expect(run.status).toBe('waiting');
  const { state } = branchOf(run, 'equipment');
  await settle(engine.ports, state, state.waiting!, {
    status: 'answered',
    by: 'owner',
    fields: { size: 'large' },
  });
  // Nothing has woken the branch, so the relay does.
  await engine.pass(5000);
  expect([run.status, branchOf(run, 'equipment').status]).toEqual(['running', 'completed']);
  await send(40);
  expect(run.output).toBe('large 40');
});

test('one event reaches only one of two branches that wait for it', async () => {
  const run = await engine.start(
    workflowOf(
      parallel(['paid', 'again']),
      awaiting(),
      awaiting({ id: 'again', into: 'second', onTimeout: 'late' }),
      set('late', { late: true }),
    ),
  );
  await send(40);
  await engine.pass(hourMs);
  expect(run.status).toBe('completed');
  expect(run.fields).toMatchObject({
    payment: { value: 40 },
    second: { noValue: expect.any(String) },
    late: { value: true },
  });
});

test('a branch that backs off from a busy service is resumed, or discarded, through its run', async () => {
  engine.erp.on('/orders', (_request, count) =>
    count % 2 === 1 ? { status: 429 } : { body: { id: count } },
  );
  const resumed = await engine.start(workflowOf(parallel(['desk']), order('desk')));
  expect([resumed.status, standingOf(resumed.state)]).toEqual(['interrupted', 'backing_off']);
  await resumed.resume();
  expect(resumed.status).toBe('completed');
  const discarded = await engine.start('main');
  await discarded.discard();
  expect([discarded.status, branchOf(discarded, 'desk').status]).toEqual(['cancelled', 'cancelled']);
});
