import { describe, expect, test } from '@jest/globals';
import { call, caller, form, inOrder, output, write } from '../../children/support.ts';
import { calls } from '../../support/model.ts';
import { engine, overwriteField, publish, publishSteps, statusesOf, useEngine } from './support.ts';

useEngine();
const orders = () => engine.erp.received('/orders');
const runCaller = (workflow: string, rest: object = {}) => engine.start(publish(caller(workflow, rest)));

test("a call's input is rendered once, so that it cannot fail beside the child that it was for", async () => {
  const key = publish({
    trigger: form({ amount: { type: 'number' } }),
    steps: inOrder(write('order', { approval: true }), output('ordered')),
  });
  const run = await engine.start(
    publishSteps(
      { id: 'count', kind: 'set', fills: { count: 1 } },
      call(key, { input: { amount: '{{ count | plus: 1 }}' }, onFailure: 'continue' }),
      output('{{ got | default: "fallback" }}'),
    ),
  );
  overwriteField(run, 'count', 'many');
  await run.children[0]!.approve();
  expect(run.output).toBe('ordered');
  expect(orders()).toHaveLength(1);
});

describe('a child that does not complete', () => {
  test('fails the step, and a retry goes on in the same child without repeating its write', async () => {
    engine.erp.on('/notes', (_request, count) =>
      count === 1 ? { status: 400, body: { error: 'closed' } } : {},
    );
    const run = await runCaller(publishSteps(write('order'), write('note'), output('ok')));
    expect(run).toMatchObject({
      status: 'failed',
      error: { step: 'sub', message: expect.stringMatching(/at step "note".*closed/) },
    });
    const child = run.children[0]!;
    await expect(child.retry()).rejects.toThrow(run.id);

    await run.retry();
    expect([run.status, run.output]).toEqual(['completed', 'ok']);
    expect(run.children.map(({ id }) => id)).toEqual([child.id]);
    expect(orders()).toHaveLength(1);
  });

  test('ends the parent as rejected, or gives no value with onFailure: continue', async () => {
    const key = publishSteps(write('order', { approval: true }), output('ok'));
    const strict = await runCaller(key);
    await strict.children[0]!.reject({ comment: 'Too dear' });
    expect(strict).toMatchObject({ status: 'rejected', reason: expect.stringContaining('Too dear') });

    const lenient = await engine.start(publishSteps(call(key, { onFailure: 'continue' })));
    await lenient.children[0]!.reject({ comment: 'Too dear' });
    expect(lenient.status).toBe('completed');
    expect(lenient.fields.got).toEqual({ noValue: expect.stringContaining('Too dear') });
    expect(orders()).toEqual([]);
  });

  test('gives no value when it is not responsible', async () => {
    engine.model.script(calls('decide', { responsible: false, reason: 'It is a reminder.' }));
    const key = publish({
      trigger: { type: 'manual', responsibility: 'Invoices' },
      steps: inOrder(write('order'), output('ok')),
    });
    const run = await engine.start(publishSteps(call(key)));
    expect(run.status).toBe('completed');
    expect(run.fields.got).toEqual({ noValue: expect.stringContaining('It is a reminder.') });
    expect(statusesOf(run.children)).toEqual(['skipped']);
    expect(orders()).toEqual([]);
  });

  test('is not started on input that its form refuses', async () => {
    const key = publish({ trigger: form({ amount: { type: 'number' } }), steps: [output('ok')] });
    const run = await engine.start(
      { trigger: form({ typed: { type: 'text' } }), ...caller(key, { input: { amount: '{{ typed }}' } }) },
      { typed: '1.428' },
    );
    expect(run.status).toBe('failed');
    expect(run.error?.message).toContain('input.amount');
    expect(run.children).toHaveLength(0);
  });
});

test('a write in doubt in a child ends the root when the child is discarded', async () => {
  engine.erp.on('/orders', () => ({ status: 500 }));
  const key = publishSteps(write('order', { fills: { id: '{{ result.id }}' } }), output('{{ id }}'));
  const run = await runCaller(key, { onFailure: 'continue' });
  await run.children[0]!.discard();
  expect(statusesOf([run, ...run.children])).toEqual(['cancelled', 'cancelled']);
});

test('cancelling only a child fails the step that called it', async () => {
  const run = await runCaller(publishSteps(write('order', { approval: true }), output('ok')));
  await run.children[0]!.cancel();
  expect(run.status).toBe('failed');
  expect(run.error?.message).toContain('was cancelled');
});

test.each([{ onFailure: 'continue' }, { each: [1] }])(
  'a child that is cancelled in mid-write fails the run, in spite of %j',
  async (rest) => {
    const run = await engine.accept(publish(caller(publishSteps(write('order')), rest)));
    engine.erp.on('/orders', async () => {
      await run.children[0]!.cancel();
      return 'hold';
    });
    await engine.rest();
    expect(run.error).toEqual({
      step: 'sub',
      message: expect.stringMatching(/writes is unknown: see erp\.order/),
    });
    expect(orders()).toHaveLength(1);
  },
);
