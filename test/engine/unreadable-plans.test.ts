import { expect, jest, test } from '@jest/globals';
import { UnreadablePlan } from '../../engine/failures.ts';
import { checkRun } from '../../engine/relay.ts';
import { TestEngine } from './support/engine.ts';

const trigger = { type: 'form', fields: {} };
const book = { id: 'book', kind: 'action', tool: 'erp.book', approval: false };

test.each(['main@1', 'booking@1'])(
  'a run that cannot read the plan %s fails with the cause, and a retry goes on once it is mended',
  async (damaged) => {
    const engine = new TestEngine({ book: { method: 'POST', path: '/bookings' } });
    engine.publish('booking', { trigger, steps: [book] });
    const run = await engine.accept({
      trigger,
      steps: [{ id: 'hand_over', kind: 'call', workflow: 'booking', onFailure: 'continue' }],
    });
    const message = `The plan ${damaged} is damaged.`;
    const loading = jest
      .spyOn(engine.ports.store, 'loadPlan')
      .mockImplementation((id) =>
        id === damaged ? Promise.reject(new UnreadablePlan(message)) : engine.plans.load(id),
      );

    await engine.rest();
    expect(run.status).toBe('failed');
    expect(run.error).toEqual({ step: 'hand_over', message });

    loading.mockRestore();
    await run.retry();
    expect(run.status).toBe('completed');
    expect(engine.erp.received('/bookings')).toHaveLength(1);
  },
);

test('a queued run whose plan cannot be read for its start fails with the cause', async () => {
  const engine = new TestEngine({ book: { method: 'POST', path: '/bookings' } });
  const run = await engine.accept({ trigger, steps: [book] });
  const { executions, store } = engine.ports;
  jest.spyOn(executions, 'describe').mockResolvedValue(undefined);
  jest.spyOn(executions, 'start').mockRejectedValue(new UnreadablePlan('The plan is damaged.'));
  await checkRun(engine.ports, (await store.runs.find(run.id))!);
  expect(run).toMatchObject({ status: 'failed', error: { message: 'The plan is damaged.' } });
});
