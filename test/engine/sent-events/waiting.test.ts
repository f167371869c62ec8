import { describe, expect, test } from '@jest/globals';
import type { Json } from '../../../schemas/json.ts';
import { call, callForEach, form, inOrder, output, upTo, write } from '../../children/support.ts';
import { engine, publish, publishSteps, statusesOf, valueIn } from '../children/support.ts';
import { owner } from '../support/ports.ts';
import { awaiting, hourMs, send, useEngineWithEvents } from './support.ts';

useEngineWithEvents();

const late = { id: 'late', kind: 'output', value: 'Late.' };
const orLate = (rest: object = {}) =>
  publish({ steps: [...inOrder(awaiting({ onTimeout: 'late', ...rest }), output('{{ payment }}')), late] });
const byKey = () =>
  publish({ trigger: form({ ref: { type: 'json' } }), steps: [awaiting({ key: '{{ ref }}' })] });
const approved = write('order', { approval: true });

describe('a wait for an event', () => {
  test('gives its data, as outside content, to every run that waits for it', async () => {
    const key = orLate();
    const runs = [await engine.start(key), await engine.start(key)];
    expect(runs[0]!.state).toMatchObject({
      status: 'running',
      current: { event: { name: 'payment', key: 'R-1' }, until: new Date(engine.now.getTime() + hourMs) },
    });
    await send({ amount: 5 }, { origins: ['trigger'] });
    for (const run of runs)
      expect(run.fields.payment).toEqual({ value: { amount: 5 }, origins: ['event:payment', 'trigger'] });
    expect(statusesOf(runs)).toEqual(['completed', 'completed']);
  });

  test.each<[Json, Json, boolean]>([
    ['RE-7', ' re-7 ', true],
    [4711, '4711', true],
    [' 4711', 4711, true],
    ['12345678901234567890', 12345678901234567890n, true],
    [12345678901234567890n, '12345678901234567891', false],
    ['Straße', 'STRASSE', true],
    ['Müller', 'Mu\u0308ller', true],
    ['RE-7', '\u00a0RE-7\r\n', true],
    [0, '0', true],
    ['04711', 4711, false],
    ['RE 7', 'RE7', false],
  ])('with the key %p is reached by %p: %p', async (ref, key, isReached) => {
    const run = await engine.start(byKey(), { ref });
    await send(1, { name: ' Payment', key });
    expect(run.status).toBe(isReached ? 'completed' : 'running');
  });

  test.each<[Json, string]>([
    [{ id: 1 }, 'What "key" gives must be text, or a number.'],
    ['x'.repeat(501), 'What "key" gives must have at most 500 characters.'],
  ])('fails on a key that no event can have (%#)', async (ref, message) => {
    expect((await engine.start(byKey(), { ref })).error).toEqual({ step: 'paid', message });
  });

  test("is not reached by another name, another member's event, or one from before the run began", async () => {
    await send('before');
    const run = await engine.start(orLate());
    await send('refund', { name: 'refund' });
    await send('foreign', { owner: 'colleague' });
    await send('elsewhere', { workspace: 'other' });
    await engine.pass(hourMs);
    expect(run.output).toBe('Late.');
    expect(run.fields.payment).toEqual({ noValue: 'The event "payment" did not come in time.' });
  });

  test('without a timeout lasts until the event comes', async () => {
    const run = await engine.start(publishSteps(awaiting({ seconds: undefined })));
    await engine.pass(1000 * 24 * hourMs);
    expect(run.status).toBe('running');
    await send(1);
    expect(run.status).toBe('completed');
  });

  test('ends at `until`, and takes what has come even if that time has gone by', async () => {
    const run = await engine.start(orLate({ seconds: undefined, until: '2027-03-01 10:00' }));
    await engine.pass(2 * hourMs - 1);
    expect(run.status).toBe('running');
    await engine.pass(1);
    expect(run.output).toBe('Late.');

    const past = await engine.start(
      publishSteps(approved, awaiting({ seconds: undefined, until: '2020-01-01' })),
    );
    await send('in time');
    await past.approve();
    expect(valueIn(past, 'payment')).toBe('in time');
  });

  test('fails at its timeout without `onTimeout`, and a retry waits as long again', async () => {
    const run = await engine.start(publishSteps(awaiting()));
    await engine.pass(hourMs);
    expect(run.error?.message).toBe('The event "payment" did not come in time. A retry waits for it again.');
    await run.retry();
    await engine.pass(hourMs - 1);
    expect(run.status).toBe('running');
    await engine.pass(1);
    expect(run.status).toBe('failed');
    await engine.pass(hourMs);
    await send('while it had failed');
    await run.retry();
    expect([run.status, valueIn(run, 'payment')]).toEqual(['completed', 'while it had failed']);
  });

  test('fails at `until` without `onTimeout`, and a retry takes only what has come', async () => {
    const run = await engine.start(publishSteps(awaiting({ seconds: undefined, until: '2020-01-01' })));
    expect(run.error?.message).toMatch(/A retry takes it if it has come by then\.$/);
    await run.retry();
    expect(run.status).toBe('failed');
    await send(1);
    await run.retry();
    expect(valueIn(run, 'payment')).toBe(1);
  });

  test('of a member who was removed leads to no write, and goes on once they are back', async () => {
    const run = await engine.start(publishSteps(awaiting(), write('order')));
    engine.members.clear();
    await send(1);
    expect([run.status, run.writes]).toEqual(['interrupted', []]);
    engine.members.add(owner);
    await run.resume();
    expect([run.status, valueIn(run, 'payment')]).toEqual(['completed', 1]);
  });

  test('follows `onFailure` at its timeout, if it has no `onTimeout`', async () => {
    const onward = await engine.start(publishSteps(awaiting({ onFailure: 'continue' }), output('On.')));
    const aside = await engine.start(publish({ steps: [awaiting({ onFailure: { next: 'late' } }), late] }));
    await engine.pass(hourMs);
    expect([onward.output, aside.output]).toEqual(['On.', 'Late.']);
    expect(onward.fields.payment).toEqual({ noValue: 'The event "payment" did not come in time.' });
  });

  test('that was cancelled stays so', async () => {
    const run = await engine.start(publishSteps(awaiting(), write('order')));
    await run.cancel();
    await send(1);
    expect([run.status, run.writes]).toEqual(['cancelled', []]);
  });
});

describe('each visit takes the oldest event that its run has not used', () => {
  const ordered = () => engine.erp.received('/orders').map(({ json }) => json.n);
  const order = write('order', { input: { n: '{{ payment }}' } });

  test('in a loop, whether they came before or while it waited', async () => {
    const loop = [awaiting({ next: 'order', onTimeout: 'late' }), { ...order, next: 'paid' }, late];
    const run = await engine.start(
      publish({ steps: [write('note', { approval: true, next: 'paid' }), ...loop] }),
    );
    await send(1);
    await send(2, { idempotencyKey: 'second' });
    await send(2, { idempotencyKey: 'second' });
    await run.approve();
    await send(3);
    await engine.pass(hourMs);
    expect([run.output, ordered()]).toEqual(['Late.', [1, 2, 3]]);
  });

  test('in a second step after a retry', async () => {
    engine.erp.on('/orders', (_request, count) => ({ status: count === 1 ? 400 : 200 }));
    const run = await engine.start(
      publishSteps(awaiting(), order, awaiting({ id: 'again', into: 'second' })),
    );
    await send(1);
    expect(run.status).toBe('failed');
    await send(2);
    await run.retry();
    expect([valueIn(run, 'payment'), valueIn(run, 'second')]).toEqual([1, 2]);
  });

  test('in branches, which belong to their run', async () => {
    const run = await engine.start(
      publish({
        steps: [
          { id: 'both', kind: 'parallel', branches: ['left', 'right'], next: 'paid' },
          awaiting({ id: 'left', into: 'one' }),
          awaiting({ id: 'right', into: 'other' }),
          awaiting(),
        ],
      }),
    );
    await send(1);
    expect(run.state.current.step).toBe('both');
    await send(2);
    expect([valueIn(run, 'one'), valueIn(run, 'other')].sort()).toEqual([1, 2]);
    expect(run.status).toBe('running');
    await send(3);
    expect(valueIn(run, 'payment')).toBe(3);
  });

  test('while a child is a run of its own, for which all counts that came since its root began', async () => {
    const child = publishSteps(awaiting(), output('{{ payment }}'));
    const run = await engine.start(
      publishSteps(awaiting(), { id: 'pause', kind: 'wait', seconds: 5 }, call(child)),
    );
    await send(1);
    await engine.pass(5000);
    expect([valueIn(run, 'payment'), valueIn(run, 'got')]).toEqual([1, 1]);
  });
});

test('children that wait hold no place of `concurrency`, and one event wakes them all', async () => {
  const item = publish({
    trigger: form({ n: { type: 'number' } }),
    steps: inOrder(write('order'), awaiting()),
  });
  const list = publish({ trigger: form({ list: { type: 'json' } }), steps: [callForEach(item)] });
  const run = await engine.start(list, { list: upTo(80) });
  expect([run.status, engine.erp.received('/orders').length]).toEqual(['running', 80]);
  await send('all');
  expect(run.status).toBe('completed');
  expect(run.children.map((child) => valueIn(child, 'payment'))).toEqual(Array(80).fill('all'));
});
